import rhea from 'rhea';
import {
  analyse,
  canonicalText,
  checkOption,
  type FilterDefinition,
  RULES,
  scopeOf,
} from '../../compiler/exports/for-broker.js';
import { isBytes } from '../../runtime/index.js';
import { encodings, type Typed, wrapValue } from '../rhea/amqp-values.js';
import { FILTER_TYPES, type FilterType, isGroup } from './descriptors.js';
import type { FilterSet } from './read-filter-set.js';
import type { SelectorOptions } from './selector-options.js';

const { types } = rhea;

const NO_COERCION = RULES.fixed({}, 'a filter set cannot ask a broker to convert text');

/** Fields whose AMQP type is not the one that their JavaScript value suggests. */
const FIELD_TYPES = new Map<string, 'wrap_ubyte' | 'wrap_uint' | 'wrap_symbol' | 'wrap_ulong'>([
  ['priority', 'wrap_ubyte'],
  ['ttl', 'wrap_uint'],
  ['delivery_count', 'wrap_uint'],
  ['content_type', 'wrap_symbol'],
  ['content_encoding', 'wrap_symbol'],
  ['group_sequence', 'wrap_uint'],
  ['message_id', 'wrap_ulong'],
  ['correlation_id', 'wrap_ulong'],
]);

/**
 * The `filter` of a rhea receiver's source. Text goes out in canonical form, with upper-case keywords
 * and its parameters written out. Throws a FilterError if the filter is wrong.
 */
export function toFilterSet(filter: FilterDefinition, options: SelectorOptions = {}): FilterSet {
  const scope = scopeOf(options);
  checkOption('coerce', (options as { coerce?: unknown }).coerce, NO_COERCION);
  const analysis = analyse(filter, scope);
  const plain = analysis.plain ?? { [analysis.dialect.structuredKey]: canonicalText(analysis) };
  const set: Record<string, Typed> = {};
  for (const [kind, body] of withTextsJoined(conjunctsOf(plain))) {
    const { symbol, key = symbol } = typeOf(kind);
    let name = key;
    for (let count = 2; Object.hasOwn(set, name); count++) name = `${key}-${count}`;
    set[name] = describe([kind, body]);
  }
  return set;
}

type Part = readonly [kind: string, body: unknown];

function partOf(plain: unknown): Part {
  return typeof plain === 'boolean'
    ? [String(plain), plain]
    : (Object.entries(plain as object)[0] as Part);
}

/** A set is an AND already, and few brokers know groups. */
function conjunctsOf(plain: unknown): Part[] {
  const [kind, body] = partOf(plain);
  return kind === 'all' ? (body as unknown[]).flatMap(conjunctsOf) : [[kind, body]];
}

/** Brokers look for one SQL filter and one selector. */
function withTextsJoined(parts: readonly Part[]): Part[] {
  const joined = ['sql', 'jms'].flatMap((kind): Part[] => {
    const texts = parts.filter(([each]) => each === kind).map(([, text]) => text as string);
    return texts.length === 0
      ? []
      : [[kind, texts.length === 1 ? texts[0] : `(${texts.join(') AND (')})`]];
  });
  return [...joined, ...parts.filter(([kind]) => kind !== 'sql' && kind !== 'jms')];
}

function typeOf(kind: string): FilterType {
  const type = FILTER_TYPES.get(kind);
  if (type === undefined)
    throw new TypeError(`A filter of the kind "${kind}" has no form in a filter set.`);
  return type;
}

function describe([kind, body]: Part): Typed {
  return types.wrap_described(wrapBody(kind, body), typeOf(kind).code);
}

function wrapBody(kind: string, body: unknown): Typed {
  if (isGroup(kind))
    return types.wrap_list((body as unknown[]).map((member) => describe(partOf(member))));
  if (typeof body !== 'object') return wrapValue(body);
  const isFixed = kind === 'header' || kind === 'properties';
  const hasTextKeys = kind === 'applicationProperties' || kind === 'headers';
  const entries = Object.entries<unknown>(body as Record<string, unknown>).flatMap(
    ([name, value]) => [
      hasTextKeys
        ? types.wrap_string(name)
        : types.wrap_symbol(isFixed ? name.replaceAll('_', '-') : name),
      isFixed ? wrapField(name, value) : wrapValue(value),
    ],
  );
  return encodings.Map32(entries);
}

/** In the field's own type, if that can hold the reference. One that it cannot hold matches nothing anyway. */
function wrapField(name: string, value: unknown): Typed {
  const wrap = FIELD_TYPES.get(name);
  if (wrap === 'wrap_ulong' && isBytes(value) && value.length === 16)
    return types.wrap_uuid(Buffer.from(value));
  if (wrap === 'wrap_ulong' && typeof value === 'bigint' && value >= 0n)
    return encodings.Ulong(wrapValue(value).value);
  const largest =
    wrap === 'wrap_ubyte' ? 0xff : wrap === 'wrap_uint' ? 0xffffffff : Number.MAX_SAFE_INTEGER;
  const isInRange =
    typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= largest;
  const fits = wrap === 'wrap_symbol' ? typeof value === 'string' : isInRange;
  return wrap !== undefined && fits ? (types[wrap](value as never) as Typed) : wrapValue(value);
}
