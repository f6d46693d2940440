/** A schema of the fields that the first messages have, for completion alone. */
import * as runtime from '../../runtime/index.js';
import { type Layout, layoutFor, opening } from '../back/emit/layout.js';
import type { MessageLayout } from '../back/layouts/objects/message-layout.js';
import { placeInEvent } from '../dialects/event.js';
import { placeOn } from '../front/check/own-fields.js';
import type { JsonSchema } from '../front/check/schema.js';
import { seesBody, type Scope } from '../front/check/scope.js';
import { membersOf } from '../front/structured/ordered-json.js';
import type { Expression, Field } from '../tree/expression.js';
import { NO_SPAN } from '../tree/span.js';
import { ANY } from '../tree/types.js';

const [MOST_SAMPLES, MOST_FIELDS, MOST_LEVELS] = [100, 200, 6];

/** The messages are of the scope's layout. Undefined if none has a field. */
export function schemaSeenIn(messages: readonly unknown[], scope: Scope): JsonSchema | undefined {
  const { layout } = scope;
  const samples = messages.slice(0, MOST_SAMPLES);
  const names = new Set(samples.flatMap(unlessUnreadable(namesReaderOf(layout))));
  const properties = [...names].slice(0, MOST_FIELDS);
  const fields = [...new Set(layout.withBody ? [...properties, 'body'] : properties)].map(
    (name): Field => {
      const place = placeOn(layout, placeInEvent(name));
      return { kind: 'field', place, steps: [], type: ANY, span: NO_SPAN };
    },
  );
  const seen = new Map<string, unknown[]>();
  for (const [{ place }, value] of samples.flatMap(unlessUnreadable(readerOf(fields, layout)))) {
    const isShown = place.isBody ? isMap(value) || (value !== null && seesBody(scope)) : true;
    if (isShown) runtime.addTo(seen, place.name, value);
  }
  return seen.size === 0 ? undefined : objectSchemaOf(seen, MOST_LEVELS);
}

/** A message that is damaged, or not of the layout, shows no fields. */
function unlessUnreadable<Found>(
  read: (message: unknown) => readonly Found[],
): (message: unknown) => readonly Found[] {
  return (message) => {
    try {
      return read(message);
    } catch {
      return [];
    }
  };
}

function namesReaderOf(layout: MessageLayout): (message: unknown) => readonly string[] {
  if (layout.scanner) return opening(layout, (opened) => layout.propertyNames(opened) ?? []);
  const { holders, properties, readsLambdaRecords } = layout.paths;
  return (message) => {
    const holder = holders
      .map((keys) =>
        keys.reduce((outer, key) => (outer as runtime.Entries | undefined)?.[key], message),
      )
      .find((each) => typeof each === 'object' && each !== null);
    const inner = readsLambdaRecords ? runtime.ownEntry(holder, 'kinesis') : undefined;
    return [...namesIn(holder), ...namesIn(inner), ...properties.singles];
  };
}

function namesIn(holder: unknown): string[] {
  return Object.keys(runtime.recordOfEntries(holder, () => null) ?? {});
}

/** Reads as a filter would, so that each value has the type which that sees. */
function readerOf(
  fields: readonly Field[],
  ofFilters: Layout,
): (message: unknown) => [Field, unknown][] {
  const tree: Expression = {
    kind: 'vendorCall',
    name: '',
    implementation: undefined,
    args: fields,
    type: ANY,
    span: NO_SPAN,
  };
  const layout = layoutFor(ofFilters, tree);
  const open = layout.reader(tree);
  return opening(layout, (opened) => {
    const reader = open(opened);
    return fields.map((field): [Field, unknown] => {
      const value = runtime.decodedForHost(reader.read(field, []));
      return [field, value instanceof runtime.Failure ? null : value];
    });
  });
}

function objectSchemaOf(fields: ReadonlyMap<string, unknown[]>, levels: number): JsonSchema {
  const properties = Array.from(
    fields,
    ([name, values]) => [name, schemaOf(values, levels - 1)] as const,
  );
  return { type: 'object', properties: Object.fromEntries(properties) };
}

function schemaOf(samples: readonly unknown[], levels: number): JsonSchema {
  const values = samples.filter((value) => value !== null).slice(0, MOST_SAMPLES);
  if (values.length === 0) return {};
  const [type, ...otherTypes] = new Set(values.map(scalarTypeOf));
  if (type !== undefined && otherTypes.length === 0) return { type };
  if (levels === 0) return {};
  if (values.every(Array.isArray))
    return { type: 'array', items: schemaOf(values.flat(), levels - 1) } as JsonSchema;
  const fields = new Map<string, unknown[]>();
  for (const [name, value] of values.filter(isMap).flatMap(membersOf))
    if (fields.size < MOST_FIELDS || fields.has(name)) runtime.addTo(fields, String(name), value);
  return fields.size === 0 ? {} : objectSchemaOf(fields, levels);
}

function scalarTypeOf(value: unknown): string | undefined {
  if (typeof value === 'bigint') return 'number';
  if (runtime.isDate(value)) return 'Date';
  if (runtime.isBytes(value)) return 'Uint8Array';
  return ['string', 'number', 'boolean'].find((type) => typeof value === type);
}

function isMap(raw: unknown): raw is object {
  const value = runtime.fromHost(raw);
  return value instanceof runtime.Opaque && value.kind === 'map';
}
