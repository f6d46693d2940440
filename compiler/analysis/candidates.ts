/** The values that the search tries in a blank: one or more of each class that a message could hold there. */
import type { Numeric, Value } from '../../runtime/index.js';
import * as runtime from '../../runtime/index.js';
import type { Outline } from '../front/check/outline.js';
import type { KnownField } from '../tree/sections.js';
import * as types from '../tree/types.js';
import { ABSENT, Oddness, type Blank, type Candidate } from './blanks.js';
import { LONGEST_LIST } from './list-lengths.js';
import type { Effort } from './logic/effort.js';
import { times } from './values/numbers.js';

/** What a message's format can hold. */
export interface Format {
  readonly isJson: boolean;
  readonly hasOnlyFiniteNumbers: boolean;
  /** Whether headers that the layout reads as text are sure to be text, as a client's are. */
  readonly hasTextHeaders: boolean;
}

const GREATEST: Readonly<Record<string, Numeric>> = {
  priority: 255,
  message_id: 2n ** 64n - 1n,
  correlation_id: 2n ** 64n - 1n,
};
const GREATEST_UINT = 2 ** 32 - 1;

const ATTRIBUTE_TYPES = types.STRING | types.NUMBER | types.BINARY | types.LIST;

function greatestOf({ name }: KnownField): Numeric {
  return GREATEST[name] ?? GREATEST_UINT;
}

/** Before any blank gets its candidates, as blanks may share their interests. */
export function noteLimits({ known, outline, interests }: Blank): void {
  for (const value of outline?.values ?? []) interests.note(value, false);
  if (known && known.type & types.NUMBER) interests.points.push(0, greatestOf(known));
}

export function candidatesOf(blank: Blank, format: Format, effort: Effort): Candidate[] {
  if (blank.isRuledOut) return [ABSENT];
  if (blank.isDotted)
    return [
      ABSENT,
      ...[Oddness.Odd, Oddness.Unwritable].map((oddness) => ({
        raw: {},
        value: runtime.fromHost({}),
        oddness,
      })),
    ];
  const values = blank.interests.values(effort);
  effort.spend(values.length);
  if (blank.place === undefined) {
    const rest = [null, runtime.NULL_VALUE, runtime.TYPE_MISMATCH, runtime.fromHost({})];
    return [...values, ...rest].map((value) => ({ raw: value, value, oddness: Oddness.Ordinary }));
  }
  const raws = [...new Set(values)].map((value) => rawOf(value, blank));
  const candidates = [...raws, {}, ...listsFor(blank), null]
    .filter((raw) => !format.isJson || isJson(raw))
    .filter((raw) => !(raw instanceof Uint8Array && isReadAsText(blank)))
    .map((raw) => candidateOf(raw, blank))
    .filter((candidate) => fits(candidate, blank, format))
    .filter(({ value }) => !format.hasTextHeaders || couldBeReceived(value, blank));
  // A blank needs a candidate, even if its schema allows no value and demands one.
  const mayBeAbsent = !blank.isRequired || candidates.length === 0;
  const all = [
    ...candidates,
    ...(mayBeAbsent ? [ABSENT] : []),
    ...unwritables(blank, format, candidates),
  ];
  return all.sort((a, b) => a.oddness - b.oddness);
}

/** As the layout's library would hold it. Each reader takes JavaScript's own form too. */
export function rawOf(value: Value, { path }: Pick<Blank, 'path'>): unknown {
  const reader = path?.reader;
  if (value instanceof runtime.Timestamp) {
    const time = Number(value.milliseconds);
    if (reader === 'fromMilliseconds') return time;
    if (reader === 'fromSeconds' && time % 1000 === 0) return time / 1000;
    // No Date reaches so far.
    if (Math.abs(time) > 8.64e15) return value;
  }
  if (reader === 'fromDeliveryMode' && typeof value === 'boolean') return value ? 2 : 1;
  const isSpelt =
    (reader === 'fromNumberText' && Number.isFinite(Number(runtime.numberOf(value)))) ||
    (reader === 'fromBooleanText' && typeof value === 'boolean');
  return isSpelt ? String(runtime.numberOf(value) ?? (value as boolean)) : runtime.toHost(value);
}

function isJson(raw: unknown): boolean {
  const isForeign =
    raw instanceof Date || raw instanceof Uint8Array || raw instanceof runtime.Timestamp;
  return !isForeign && !Number.isNaN(raw);
}

function listsFor({ items, sizes }: Blank): unknown[] {
  const marks = [...items.keys(), ...sizes.filter((size) => size >= 0 && Number.isFinite(size))];
  const lengths = new Set([
    1,
    0,
    ...marks.flatMap((mark) => times(3, (at) => Math.floor(mark) + at)),
  ]);
  // Only its length counts, so a long one takes no room.
  return [...lengths].map((length) =>
    Object.assign([], { length: Math.min(length, GREATEST_UINT) }),
  );
}

function isReadAsText({ path }: Blank): boolean {
  return path?.reader === 'fromText' || path?.reader === 'fromFilledText';
}

function couldBeReceived(value: Value, blank: Blank): boolean {
  const isAttribute = blank.path?.lookup === 'attributeEntry' && blank.parent === undefined;
  if (isAttribute && blank.path?.isDirect) return (types.typeOf(value) & ATTRIBUTE_TYPES) !== 0;
  return (
    !isReadAsText(blank) ||
    value === null ||
    (types.typeOf(value) & (types.STRING | types.LIST)) !== 0
  );
}

function candidateOf(raw: unknown, blank: Blank): Candidate {
  if (raw instanceof runtime.Timestamp) return { raw, value: raw, oddness: Oddness.Unwritable };
  const value = blank.read(raw);
  const isTooLong = Array.isArray(raw) && raw.length > LONGEST_LIST;
  if (isTooLong) return { raw, value, oddness: Oddness.Unwritable };
  if (!couldBeReceived(value, blank)) return { raw, value, oddness: Oddness.Odd };
  const declared = blank.known?.type ?? blank.outline?.type ?? types.ANY;
  const expected =
    blank.expected & declared || (declared === types.ANY ? types.STRING | types.NUMBER : declared);
  const isPlain =
    typeof value === 'number'
      ? Number.isFinite(value)
      : !(typeof value === 'string' && value.includes('\0'));
  return {
    raw,
    value,
    oddness: isPlain && types.typeOf(value) & expected ? Oddness.Ordinary : Oddness.Odd,
  };
}

function fits(candidate: Candidate, { known, outline }: Blank, format: Format): boolean {
  if (known === undefined) return outline === undefined || fitsOutline(candidate, outline, format);
  const { value } = candidate;
  const type = types.typeOf(value);
  const number = type === types.NUMBER ? (runtime.numberOf(value) as Numeric) : undefined;
  const isInRange =
    number === undefined || (runtime.isWhole(number) && number >= 0 && number <= greatestOf(known));
  return isInRange && ((type & known.type) !== 0 || value instanceof runtime.Failure);
}

export function fitsOutline({ raw, value }: Candidate, outline: Outline, format: Format): boolean {
  const type = types.typeOf(value);
  const number = type === types.NUMBER ? (runtime.numberOf(value) as Numeric) : undefined;
  if (raw === null) return outline.isNullable || outline.isFree === true;
  if (number !== undefined && !Number.isFinite(Number(number)) && format.hasOnlyFiniteNumbers)
    return false;
  if (number !== undefined && outline.hasNoFractions && !runtime.isWhole(number)) return false;
  if (outline.values) return outline.values.includes(value as string);
  const isTime =
    format.isJson && type === types.DATE_TEXT && (outline.type & types.TIMESTAMP) !== 0;
  return isTime || (type & outline.type) !== 0 || outline.type === types.ANY;
}

/** AMQP's arrays, which a structured filter can tell from lists. */
function unwritables(
  { sizes }: Blank,
  { isJson }: Format,
  others: readonly Candidate[],
): Candidate[] {
  return (isJson || sizes.length === 0 ? [] : others).flatMap(({ raw }) =>
    Array.isArray(raw)
      ? {
          raw,
          value: new runtime.Opaque('array', raw.length, (): unknown => raw),
          oddness: Oddness.Unwritable,
        }
      : [],
  );
}
