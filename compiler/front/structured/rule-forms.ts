/** Reads a Service Bus rule as the JavaScript SDK, ARM, `az` or the emulator writes it. */
import { quote } from '../../diagnostics/quote.js';
import { ACTION_FORM } from '../../dialects/azure-refusals.js';
import { NO_SPAN } from '../../tree/span.js';
import { isArmCall, unescapedFromArm } from './arm-text.js';
import type { PartContext } from './part-context.js';
import { entriesIn, keyAmong, keysOf, type Part, type Parts, partsOf } from './rule-parts.js';

/** A SQL filter, or an action. */
export interface SqlRule {
  readonly kind: 'sql';
  readonly text: string;
  readonly context: PartContext;
  readonly parameters: Parts | undefined;
}

export interface CorrelationRule {
  readonly kind: 'correlation';
  readonly context: PartContext;
  /** The system properties, under the SDK's names. */
  readonly fields: Parts;
  readonly properties: Parts;
  /** Whether the form declares the value of every property as text. */
  readonly holdsOnlyText: boolean;
}

export interface Rule {
  readonly filter: SqlRule | CorrelationRule;
  readonly name?: Part;
  readonly action?: SqlRule;
}

/** The system properties that the service's correlation filter has. */
export const CORRELATION_FIELDS = [
  'correlationId',
  'messageId',
  'to',
  'replyTo',
  'subject',
  'sessionId',
  'replyToSessionId',
  'contentType',
];

/** The service writes these into a rule. They do not change what it matches. */
const BOOKKEEPING = ['compatibilityLevel', 'requiresPreprocessing'];
const SQL_KEYS = ['sqlExpression', 'sqlParameters', ...BOOKKEEPING];
const SDK_CORRELATION_KEYS = [...CORRELATION_FIELDS, 'applicationProperties'];
const ARM_CORRELATION_KEYS = [
  ...CORRELATION_FIELDS.map((key) => (key === 'subject' ? 'label' : key)),
  'properties',
  'requiresPreprocessing',
];
const FILTER_KEYS = ['filter', 'filterType', 'sqlFilter', 'correlationFilter'];
const BODY_KEYS = [...FILTER_KEYS, 'action'];
const RESOURCE_KEYS = [
  ...['name', 'type', 'apiVersion', 'id', 'location', 'resourceGroup', 'systemData', 'tags'],
  ...['dependsOn', 'condition', 'comments', 'metadata'],
];
/** Those that no other kind of filter has. */
export const TELLING_KEYS = [
  ...FILTER_KEYS,
  ...CORRELATION_FIELDS,
  'label',
  'sqlExpression',
  'sqlParameters',
];

const FILTER_TYPES = new Map([
  ['sqlfilter', 'sqlFilter'],
  ['correlationfilter', 'correlationFilter'],
  ['sql', 'sqlFilter'],
  ['correlation', 'correlationFilter'],
]);

const hasAny = (written: readonly string[], keys: readonly string[]): boolean =>
  written.some((key) => keyAmong(keys, key));

/** `{ properties }` and `{ applicationProperties }` alone are AMQP's property filters. */
export function isRule(definition: unknown): boolean {
  return hasAny(keysOf(definition), TELLING_KEYS) || isResource(definition);
}

/** Whether the rule proper lies in `properties`. */
function isResource(definition: unknown): boolean {
  const keys = keysOf(definition);
  const key = keys.find((each) => keyAmong(['properties'], each));
  if (key === undefined || hasAny(keys, TELLING_KEYS)) return false;
  const body = (definition as Record<string, unknown>)[key];
  return hasAny(keys, ['name', 'apiVersion']) || hasAny(keysOf(body), FILTER_KEYS);
}

/** Undefined after reporting what is wrong with it. */
export function readRule(whole: Part): Rule | undefined {
  if (isResource(whole.value)) {
    const resource = partsOf(whole, 'A rule', [...RESOURCE_KEYS, 'properties']);
    const properties = resource?.get('properties');
    const body = properties ? partsOf(properties, "A rule's `properties`", BODY_KEYS) : resource;
    return resource && body && readBody(new Map([...resource, ...body]), whole.context);
  }
  if (hasAny(keysOf(whole.value), FILTER_KEYS)) {
    const body = partsOf(whole, 'A rule', [...BODY_KEYS, ...RESOURCE_KEYS]);
    return body && readBody(body, whole.context);
  }
  const filter = readBareFilter(whole, asWritten);
  return filter && { filter };
}

function readBareFilter(part: Part, read: TextReader): Rule['filter'] | undefined {
  const keys = keysOf(part.value);
  if (hasAny(keys, ['sqlExpression', 'sqlParameters'])) return readSql(part, read);
  const isArms =
    hasAny(keys, ['label', 'properties', 'requiresPreprocessing']) &&
    !hasAny(keys, ['subject', 'applicationProperties']);
  return isArms
    ? readCorrelation(part, ARM_CORRELATION_KEYS, fromTemplate)
    : readCorrelation(part, SDK_CORRELATION_KEYS, read);
}

function readBody(body: Parts, context: PartContext): Rule | undefined {
  const own = body.get('filter');
  const rival = FILTER_KEYS.find((key) => key !== 'filter' && body.has(key));
  if (own && rival) {
    context.error('bad-structure', `The rule has both \`filter\` and \`${rival}\`.`, 'Remove one.');
    return undefined;
  }
  // ARM's first versions had `filter` too, inside `properties`.
  const read = body.has('properties') ? fromTemplate : asWritten;
  const filter = own ? readBareFilter(own, read) : readTypedFilter(body, context);
  const given = body.get('action');
  const parts = given && partsOf(given, 'An action', SQL_KEYS);
  // The tools write a rule without an action as one with an empty text, or none.
  const hasAction = given && (parts?.get('sqlExpression')?.value ?? '') !== '';
  const action = hasAction ? readSql(given, fromTemplate, 'An action', ACTION_FORM) : undefined;
  return filter && { filter, name: body.get('name'), action };
}

/** ARM and the emulator have a place for each sort of filter, and `filterType` picks one. */
function readTypedFilter(body: Parts, context: PartContext): Rule['filter'] | undefined {
  const filled = ['sqlFilter', 'correlationFilter'].filter((key) => isFilled(body.get(key)?.value));
  const type = body.get('filterType');
  const typeName = typeof type?.value === 'string' ? type.value.toLowerCase() : '';
  const key = type ? FILTER_TYPES.get(typeName) : filled.length === 1 ? filled[0] : undefined;
  const chosen = key === undefined ? undefined : body.get(key);
  if (chosen === undefined) {
    reportNoFilter(type, key, filled, context);
    return undefined;
  }
  for (const twin of filled.filter((each) => each !== key)) {
    const message = `This is ignored, as \`filterType\` chooses \`${key}\`.`;
    const hint = 'A rule has one filter. Remove this one, or change `filterType`.';
    body.get(twin)?.context.warn({ code: 'ignored-part', message, hint, span: NO_SPAN });
  }
  // A deployed rule has an id, and the emulator has its own names for the types.
  const isLiteral = body.has('id') || typeName === 'sql' || typeName === 'correlation';
  const read = isLiteral ? asWritten : fromTemplate;
  return key === 'sqlFilter'
    ? readSql(chosen, read)
    : readCorrelation(chosen, ARM_CORRELATION_KEYS, read);
}

function reportNoFilter(
  type: Part | undefined,
  key: string | undefined,
  filled: readonly string[],
  context: PartContext,
): void {
  const hint =
    'Set `filterType` to SqlFilter or CorrelationFilter (for the emulator, Sql or Correlation).';
  if (type && key) {
    const message = `The rule has no \`${key}\`, which this type needs.`;
    type.context.error('bad-structure', message, 'Add it, or change `filterType`.');
  } else if (type) {
    const shown = typeof type.value === 'string' ? ` ${quote(type.value)}` : ' like this';
    type.context.error('bad-structure', `There is no filter type${shown}.`, hint);
  } else if (filled.length > 0) {
    context.error('bad-structure', 'The rule has two filters, and no `filterType`.', hint);
  } else {
    const keys = 'Give it `filter`, `sqlFilter` or `correlationFilter`.';
    context.error('bad-structure', 'The rule has no filter.', keys);
  }
}

/** The tools leave the filter that is not in use with null or empty values. */
function isFilled(filter: unknown): boolean {
  return keysOf(filter).some((key) => {
    const value = (filter as Record<string, unknown>)[key] ?? '';
    const isEmpty = value === '' || (typeof value === 'object' && keysOf(value).length === 0);
    return !isEmpty && !keyAmong(BOOKKEEPING, key);
  });
}

/** Gives the text that a form's string stands for. Undefined after reporting that it cannot tell. */
type TextReader = (text: string, context: PartContext) => string | undefined;

const asWritten: TextReader = (text) => text;

const fromTemplate: TextReader = (text, context) => {
  if (!isArmCall(text)) return unescapedFromArm(text);
  const hint =
    'Write its value, or give the whole template to the command line. For text, start with [[.';
  context.error('bad-structure', `${quote(text)} is an expression of an ARM template.`, hint);
  return undefined;
};

function readSql(
  whole: Part,
  read: TextReader,
  what = 'A SQL filter',
  hint = 'To match every message, write `1=1`.',
): SqlRule | undefined {
  const parts = partsOf(whole, what, SQL_KEYS);
  if (parts === undefined) return undefined;
  const { value, context } = parts.get('sqlExpression') ?? { ...whole, value: undefined };
  if (typeof value !== 'string') {
    context.error('bad-structure', `${what} needs a string in \`sqlExpression\`.`, hint);
    return undefined;
  }
  const given = parts.get('sqlParameters');
  const [text, parameters] = [read(value, context), given && entriesIn(given)];
  return text === undefined || (given && !parameters)
    ? undefined
    : { kind: 'sql', text, context, parameters };
}

function readCorrelation(
  whole: Part,
  keys: readonly string[],
  read: TextReader,
): CorrelationRule | undefined {
  const parts = partsOf(whole, 'A correlation filter', keys);
  if (parts === undefined) return undefined;
  const meant = ([key, { value, context }]: [string, Part]): [string, Part] => [
    read(key, context) ?? key,
    { value: typeof value === 'string' ? (read(value, context) ?? value) : value, context },
  ];
  const fields = Array.from(parts, ([key, part]) =>
    meant([key === 'label' ? 'subject' : key, part]),
  );
  const given = parts.get('applicationProperties') ?? parts.get('properties');
  return {
    kind: 'correlation',
    context: whole.context,
    fields: new Map(fields.filter(([key]) => CORRELATION_FIELDS.includes(key))),
    properties: new Map(Array.from((given && entriesIn(given)) ?? [], meant)),
    holdsOnlyText: keys === ARM_CORRELATION_KEYS,
  };
}
