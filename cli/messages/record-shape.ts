/** A JSON record as a message of a layout. */
import type { Analysis } from '../../compiler/analyse.js';
import { quote } from '../../compiler/diagnostics/quote.js';
import { fieldsIn } from '../../compiler/tree/expression.js';
import { hasKnownFields, KNOWN_FIELDS, SECTIONS } from '../../compiler/tree/sections.js';
import { TIMESTAMP } from '../../compiler/tree/types.js';
import { parseDate } from '../../runtime/index.js';

export interface Expectation {
  readonly layout: string;
  /** The application properties that the filters read. */
  readonly properties: ReadonlySet<string>;
}

export function expectationOf(analyses: readonly Analysis[]): Expectation {
  const places = analyses.flatMap(({ checked }) => fieldsIn(checked)).map(({ place }) => place);
  const names = places
    .filter(({ section }) => section === 'application_properties')
    .map(({ name }) => name);
  return {
    layout: analyses[0]?.scope.layout.name.replace('wire', 'rhea') ?? 'rhea',
    properties: new Set(names),
  };
}

export type JsonObject = Record<string, unknown>;

const RHEA_KEYS = new Set([
  ...KNOWN_FIELDS.map(({ name }) => name),
  ...SECTIONS.filter((section) => !hasKnownFields(section)),
  'body',
]);

const TIME_FIELDS = KNOWN_FIELDS.filter(({ type }) => type === TIMESTAMP).map(({ name }) => name);

export interface Clash {
  readonly problem: string;
  /** Otherwise it counts only if no record shows the layout to be right. */
  readonly isCertain: boolean;
}

/** Says how the record is of another layout, which would otherwise match nothing, silently. */
export function layoutClash(
  record: JsonObject,
  { layout, properties }: Expectation,
): Clash | undefined {
  const isOther = layout !== 'rhea';
  if (Object.hasOwn(record, 'application_properties')) {
    if (!isOther || properties.has('application_properties')) return undefined;
    return {
      problem: `this is a rhea message, but the layout is ${layout}. Use the layout rhea.`,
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
  return {
    problem: `this record is flat, but the layout is rhea, which looks for ${quote(telltale)} in "application_properties". Use --layout flat, or \`layout: flat\` in a manifest.`,
    isCertain: strangers.length === keys.length || (wanted !== undefined && strangers.length > 0),
  };
}

/** JSON has no dates, but the type of these fields is known. */
export function toMessage(record: JsonObject, { layout }: Expectation): JsonObject {
  for (const name of layout === 'rhea' ? TIME_FIELDS : []) {
    const written = record[name];
    const time = typeof written === 'string' ? parseDate(written) : written;
    if (typeof time === 'number') record[name] = new Date(time);
  }
  return record;
}
