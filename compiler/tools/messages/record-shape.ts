/** A JSON record as a message of a layout. */
import { analyse, type Analysis } from '../../analyse.js';
import { opening } from '../../back/emit/layout.js';
import { LAYOUTS } from '../../back/layouts/index.js';
import { isKafkaRecord } from '../../back/layouts/named/kafka-tools.js';
import type { MessageLayout } from '../../back/layouts/objects/message-layout.js';
import { quote } from '../../diagnostics/quote.js';
import type { Scope } from '../../front/check/scope.js';
import { fieldsIn, isProperty, type Field } from '../../tree/expression.js';
import { isJsonObject, type JsonObject } from '../../tree/json-values.js';
import { hasKnownFields, KNOWN_FIELDS, SECTIONS } from '../../tree/sections.js';

/** JSON text stands as it is. */
export type RecordMessage = JsonObject | string | Uint8Array;

export interface Expectation {
  readonly layout: MessageLayout;
  /** That one, and those of any other services in the file of rules. */
  readonly layouts: readonly MessageLayout[];
  /** The application properties that the filters read. */
  readonly properties: ReadonlySet<string>;
  /** Whether the layout finds any of them in a message. */
  readonly hasProperty: (message: RecordMessage) => boolean;
}

/** Takes the filters as they are on records. */
export function expectationOf(analyses: readonly Analysis[]): Expectation {
  const layout = analyses[0]?.scope.layout ?? LAYOUTS.rhea;
  const fields = new Map<string, Field>();
  for (const field of analyses
    .filter(({ scope }) => scope.layout === layout)
    .flatMap(({ checked }) => fieldsIn(checked))) {
    const { name, isComputed } = field.place;
    if (isProperty(field.place) && !isComputed)
      fields.set(name, { ...field, steps: [], variable: undefined, spread: undefined });
  }

  const probes = Array.from(fields.values(), (field) => {
    const readerOf = layout.reader(field);
    return opening(layout, (opened) => opened !== null && readerOf(opened).has(field, []) === true);
  });
  return {
    layout,
    layouts: [...new Set([layout, ...analyses.map(({ scope }) => scope.layout)])],
    properties: new Set(fields.keys()),
    hasProperty: (message) => probes.some((has) => has(message)),
  };
}

/** JSON cannot be of the layout `wire`, so a record is then the message that rhea would decode. */
export function forRecords(scope: Scope): Scope {
  const { decoded } = scope.layout;
  return decoded ? { ...scope, layout: decoded } : scope;
}

export function onRecords(source: unknown, analysis: Analysis): Analysis {
  const scope = forRecords(analysis.scope);
  return scope === analysis.scope ? analysis : analyse(source, scope);
}

/** The first layout that keeps the application properties at such a path. */
export function layoutHolding(fits: (path: readonly string[]) => unknown): string | undefined {
  return Object.values(LAYOUTS).find(({ paths }) => paths.holders.slice(0, 1).some(fits))?.name;
}

export function adviceFor(layout: string): string {
  return `Use --layout ${layout}, or \`layout: ${layout}\` in a manifest.`;
}

function holderIn(record: JsonObject, keys: readonly string[]): unknown {
  return keys.reduce<unknown>(
    (outer, key) => (isJsonObject(outer) ? outer[key] : undefined),
    record,
  );
}

/** What holds a record's application properties, if it is known where the layout keeps them. */
export function propertiesIn(record: JsonObject, { paths }: MessageLayout): unknown {
  const [keys] = paths.holders;
  return keys && holderIn(record, keys);
}

/** The client library whose message the record looks like. */
function clientOf(record: JsonObject): string | undefined {
  if (isKafkaRecord(record)) return 'kafka';
  return layoutHolding((keys) => keys.length > 0 && holderIn(record, keys));
}

const RHEA_KEYS = new Set([
  ...KNOWN_FIELDS.map(({ name }) => name),
  ...SECTIONS.filter((section) => !hasKnownFields(section)),
  'body',
]);

/** A sign that the records are of another layout. */
export interface Misfit {
  readonly problem: string;
  /** The layout that would fit, if one is known. */
  readonly layout: string | undefined;
  /** What to do about it on the command line. */
  readonly advice: string;
}

export interface Clash extends Misfit {
  /** Otherwise it counts only if no record shows the layout to be right. */
  readonly isCertain: boolean;
}

/** Says how the record is of another layout, which would otherwise match nothing, silently. */
export function layoutClash(
  record: JsonObject,
  { layout: { name: layout }, properties }: Expectation,
): Clash | undefined {
  const isOther = layout !== 'rhea';
  if (Object.hasOwn(record, 'application_properties')) {
    if (!isOther || layout === 'custom' || properties.has('application_properties'))
      return undefined;
    return {
      problem: `this is a rhea message, but the layout is ${layout}.`,
      layout: 'rhea',
      advice: 'Use the layout rhea.',
      isCertain: true,
    };
  }
  const keys = Object.keys(record);
  const strangers = keys.filter((key) => !RHEA_KEYS.has(key));
  const wanted = keys.find((key) => properties.has(key));
  const telltale = wanted ?? strangers[0];
  if (
    isOther ||
    telltale === undefined ||
    (properties.size === 0 && strangers.length < keys.length)
  )
    return undefined;
  const client = wanted === undefined ? clientOf(record) : undefined;
  return {
    problem: client
      ? `this looks like a ${client} message, but the layout is rhea.`
      : `this record is flat, but the layout is rhea, which looks for ${quote(telltale)} in "application_properties".`,
    layout: client ?? 'flat',
    advice: client
      ? `${adviceFor(client)} To filter on the record's own keys, use --layout flat.`
      : `${adviceFor('flat')} If a name such as \`a.b\` is a path into the record, use --dialect event.`,
    isCertain: strangers.length === keys.length || (wanted !== undefined && strangers.length > 0),
  };
}

/** Throws a TypeError if the layout could not read its properties. */
export function toMessage(written: JsonObject, layout: MessageLayout): JsonObject {
  const record = layout.fromRecord?.(written) ?? written;
  const { holdsHeaders, holders } = layout.paths;
  if (!holdsHeaders && !isJsonObject(propertiesIn(record, layout) ?? {}))
    throw new TypeError(`"${holders[0]?.join('.')}" must be a JSON object.`);
  return record;
}
