/** A JSON record as a message of a layout. */
import { quote } from '../../compiler/diagnostics/quote.js';
import type { CompileOptions } from '../../compiler/options.js';
import { hasKnownFields, KNOWN_FIELDS, SECTIONS } from '../../compiler/tree/sections.js';
import { TIMESTAMP } from '../../compiler/tree/types.js';
import { parseDate } from '../../runtime/index.js';

export interface Expectation {
  readonly layout: CompileOptions['layout'];
  /** What the filters read, in canonical spelling. */
  readonly fields: readonly string[];
}

export type JsonObject = Record<string, unknown>;

const RHEA_KEYS = new Set([
  ...KNOWN_FIELDS.map(({ name }) => name),
  ...SECTIONS.filter((section) => !hasKnownFields(section)),
  'body',
]);

const TIME_FIELDS = KNOWN_FIELDS.filter(({ type }) => type === TIMESTAMP).map(({ name }) => name);

/** Says how the record is of another layout, which would otherwise match nothing, silently. */
export function layoutClash(
  record: JsonObject,
  { layout = 'rhea', fields }: Expectation,
): string | undefined {
  const hasSection = Object.hasOwn(record, 'application_properties');
  if (layout === 'flat') {
    const isNested =
      hasSection && !fields.some((field) => field.includes('application_properties'));
    return isNested
      ? 'this is a rhea message, but the layout is flat. Use the layout rhea.'
      : undefined;
  }
  if (hasSection) return undefined;
  const keys = Object.keys(record);
  const strangers = keys.filter((key) => !RHEA_KEYS.has(key));
  const wanted = strangers.find((key) => fields.includes(key));
  const telltale = wanted ?? (strangers.length === keys.length ? keys[0] : undefined);
  if (telltale === undefined) return undefined;
  return `this record is flat, but the layout is rhea, which looks for ${quote(telltale)} in "application_properties". Use --layout flat, or \`layout: flat\` in a manifest.`;
}

/** JSON has no dates, but the type of these fields is known. */
export function toMessage(record: JsonObject, { layout = 'rhea' }: Expectation): unknown {
  if (layout === 'flat') return record;
  for (const name of TIME_FIELDS) {
    const written = record[name];
    const time = typeof written === 'string' ? parseDate(written) : written;
    if (typeof time === 'number') record[name] = new Date(time);
  }
  return record;
}
