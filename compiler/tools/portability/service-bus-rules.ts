/** What Service Bus does with the parts of a rule that are not SQL. */
import { analyse, type Analysis } from '../../analyse.js';
import type { Diagnostic, Path } from '../../diagnostics/diagnostic.js';
import { oneOf, quote } from '../../diagnostics/quote.js';
import { Reporter } from '../../diagnostics/reporter.js';
import { azure } from '../../dialects/azure.js';
import { EMPTY_CORRELATION } from '../../dialects/azure-refusals.js';
import type { Scope } from '../../front/check/scope.js';
import { lexemesOf } from '../../front/parse/lexemes.js';
import { parse } from '../../front/parse/parse.js';
import { isArmExpression } from '../../front/structured/arm-text.js';
import { correlationIn } from '../../front/structured/correlation.js';
import { PartContext } from '../../front/structured/part-context.js';
import { lowerAction, parameterName, paramsOf } from '../../front/structured/rule.js';
import {
  CORRELATION_FIELDS,
  type CorrelationRule,
  isRule,
  readRule,
  type Rule,
  type SqlRule,
} from '../../front/structured/rule-forms.js';
import { entriesIn, type Part } from '../../front/structured/rule-parts.js';
import { NO_SPAN } from '../../tree/span.js';
import { isSimpleValue, MOST_CHARACTERS, serviceBusSql, SIMPLE_VALUES } from './service-bus-sql.js';
import { differs, type Objection, objectionsTo, ofCoercion, problemOf, refuses } from './target.js';

const LONGEST_NAME = 50;

const OTHER_KIND = refuses(
  'every filter but a SQL or a correlation filter',
  'Write it in the azure dialect. For alternatives, give the subscription several rules.',
);
const READS_AS_CORRELATION = differs(
  'takes this for a correlation filter, where we read an AMQP property filter',
  'Write { correlation: { applicationProperties } }, or give the whole rule.',
);

/** Takes a definition that compiles. */
export function ofStructure(definition: unknown, scope: Scope): Diagnostic[] {
  if (typeof definition === 'boolean') return [];
  const whole = { value: definition, context: PartContext.root(scope, parse) };
  if (isRule(definition)) {
    const rule = readRule(whole);
    return rule ? ofRule(rule) : [];
  }
  return Array.from(entriesIn(whole) ?? []).flatMap(([kind, body]) => {
    if (kind === 'azure')
      return objectionsTo(analyseSql(String(body.value), scope), serviceBusSql, [kind]);
    if (kind === 'correlation') return ofCorrelation(correlationIn(body));
    if (kind !== 'applicationProperties') return at([], OTHER_KIND);
    return [...at([], READS_AS_CORRELATION), ...ofCorrelation(correlationIn(whole))];
  });
}

export function ofOwnParameters(analysis: Analysis): Diagnostic[] {
  if (analysis.plain !== undefined) return [];
  const used = parametersIn(analysis.text);
  return Object.keys(analysis.scope.params).flatMap((key) => at([], ofUnused(key, used, 'filter')));
}

function ofRule({ filter, name, action }: Rule): Diagnostic[] {
  return [
    ...(name ? at(name.context.path, ofName(name.value)) : []),
    ...(filter.kind === 'sql' ? ofSqlRule(filter) : ofCorrelation(filter)),
    ...(action ? ofAction(action) : []),
  ];
}

/** In ARM, the names of the namespace, topic and subscription may come first. */
function ofName(name: unknown): Objection | undefined {
  if (typeof name !== 'string' || isArmExpression(name)) return undefined;
  return name.slice(name.lastIndexOf('/') + 1).length > LONGEST_NAME
    ? refuses(`a rule's name of more than ${LONGEST_NAME} characters`, 'Shorten it.')
    : undefined;
}

function ofSqlRule(filter: SqlRule): Diagnostic[] {
  const { text, context } = filter;
  const analysis = analyseSql(text, { ...context.scope, params: paramsOf(filter) });
  return [
    ...objectionsTo(analysis, serviceBusSql, context.path),
    ...ofParameters(filter, 'filter'),
  ];
}

/** What the checker only warns of is an error here. */
function ofAction(action: SqlRule): Diagnostic[] {
  const { text, context, parameters = [] } = action;
  const { again } = context;
  lowerAction({ ...action, context: again });
  const tooLong = refuses(`an action of more than ${MOST_CHARACTERS} characters`, 'Shorten it.');
  return [
    ...at(context.path, text.length > MOST_CHARACTERS ? tooLong : undefined),
    ...Array.from(again.finish())
      .filter(({ code }) => code === 'target-refuses')
      .map((refusal): Diagnostic => ({ ...refusal, severity: 'error' })),
    ...ofParameters(action, 'action'),
    ...Array.from(parameters).flatMap(([key, part]) =>
      at(part.context.path, serviceBusSql.ofParameter?.(key, { [key]: part.value })),
    ),
  ];
}

type User = 'filter' | 'action';

function ofParameters({ text, context, parameters }: SqlRule, user: User): Diagnostic[] {
  const used = parametersIn(text);
  const ofKey = (key: string): Objection | undefined =>
    key.startsWith('@')
      ? ofUnused(key, used, user)
      : refuses("a parameter's key without its @", `Write ${quote(`@${key}`)}.`);
  const unsent = refuses('a parameter that the rule does not carry', 'Put it in `sqlParameters`.');
  return [
    ...at(context.path, parameters === undefined && used.size > 0 ? unsent : undefined),
    ...Array.from(parameters ?? []).flatMap(([key, part]) => at(part.context.path, ofKey(key))),
  ];
}

function analyseSql(text: string, scope: Scope): Analysis {
  return analyse(text, { ...scope, dialect: azure });
}

function parametersIn(text: string): Set<string> {
  const lexemes = lexemesOf(text, azure);
  return new Set(
    lexemes.filter(({ kind }) => kind === 'parameter').map((each) => parameterName(each.text)),
  );
}

function ofUnused(key: string, used: ReadonlySet<string>, user: User): Objection | undefined {
  return used.has(parameterName(key))
    ? undefined
    : refuses(`the parameter ${quote(key)}, which the ${user} does not use`, 'Remove it.');
}

function ofCorrelation({
  context,
  fields,
  properties,
  holdsOnlyText,
}: CorrelationRule): Diagnostic[] {
  const given = Array.from(fields).filter(([, { value }]) => value !== null);
  if (given.length + properties.size === 0)
    return at(context.path, refuses(EMPTY_CORRELATION.what, EMPTY_CORRELATION.hint));
  return [
    ...given.flatMap(([key, part]) => at(part.context.path, ofField(key, part))),
    ...Array.from(properties).flatMap(([name, part]) => {
      const place = { section: 'application_properties', name, ignoresCase: true } as const;
      const objection =
        ofProperty(part, holdsOnlyText) ??
        ofCoercion({ place, steps: [] }, context.scope, serviceBusSql);
      return at(part.context.path, objection);
    }),
  ];
}

function ofField(key: string, { value }: Part): Objection | undefined {
  if (key !== 'label' && !CORRELATION_FIELDS.includes(key)) {
    const hint = `It has only ${oneOf(CORRELATION_FIELDS)}. Use a SQL filter.`;
    return refuses(`${quote(key)} in a correlation filter`, hint);
  }
  return typeof value === 'string'
    ? undefined
    : refuses('anything but a string in this field', 'Write a string.');
}

function ofProperty({ value }: Part, holdsOnlyText: boolean): Objection | undefined {
  if (!isSimpleValue(value))
    return refuses('null, a list, a map or bytes in a correlation filter', SIMPLE_VALUES);
  return holdsOnlyText && typeof value !== 'string'
    ? differs(
        'declares this value as a string in templates, and may compare it as one',
        'Put it in quotes if senders send text. Otherwise use a SQL filter.',
      )
    : undefined;
}

function at(path: Path, objection: Objection | undefined): Diagnostic[] {
  if (objection === undefined) return [];
  return [
    new Reporter('', path).drawn(problemOf(objection, serviceBusSql, NO_SPAN), objection.severity),
  ];
}
