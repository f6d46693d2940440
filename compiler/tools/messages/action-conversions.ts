/** SET keeps the type of a property that has a value, and converts to it as .NET does. */
import {
  Binary,
  dotnetText,
  fromHex,
  hasUuidLength,
  isFloat,
  NULL_VALUE,
  numberOf,
  type Numeric,
  Opaque,
  parseDate,
  Timestamp,
  toFloat,
  toInteger,
  uuidDigits,
  type Value,
} from '../../../runtime/index.js';
import { LARGEST_LONG } from '../../dialects/literals.js';

export interface Conversion {
  /** Such as "an integer". */
  readonly noun: string;
  /** Undefined if the value cannot be converted. */
  readonly of: (value: Value) => Value | undefined;
}

const TEXT: Conversion = {
  noun: 'a string',
  of: (value) => (value instanceof Timestamp ? isoText(value) : dotnetText(value)),
};

const INTEGER: Conversion = {
  noun: 'an integer',
  of(value) {
    const number =
      typeof value === 'string' && /^\s*[+-]?\d+\s*$/.test(value) ? BigInt(value) : amountOf(value);
    if (number === undefined || !Number.isFinite(Number(number))) return undefined;
    const whole = BigInt(typeof number === 'number' ? roundedToEven(number) : number);
    return whole <= LARGEST_LONG && whole >= -LARGEST_LONG - 1n ? toInteger(whole) : undefined;
  },
};

const DOUBLE: Conversion = {
  noun: 'a double',
  of(value) {
    const isNumeral =
      typeof value === 'string' && /^\s*[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i.test(value);
    const number = isNumeral ? value : amountOf(value);
    return number === undefined ? undefined : toFloat(Number(number));
  },
};

const BOOLEAN: Conversion = {
  noun: 'a boolean',
  of(value) {
    if (typeof value === 'string')
      return /^\s*(true|false)\s*$/i.test(value) ? /true/i.test(value) : undefined;
    const number = amountOf(value);
    return number === undefined ? undefined : Number(number) !== 0;
  },
};

const TIME: Conversion = {
  noun: 'a date',
  of(value) {
    if (value instanceof Timestamp) return value;
    const time = typeof value === 'string' ? parseDate(value.trim(), true) : undefined;
    return time === undefined ? undefined : new Timestamp(time);
  },
};

const UUID: Conversion = {
  noun: 'a uuid',
  of(value) {
    if (hasUuidLength(value)) return value;
    const digits = typeof value === 'string' ? uuidDigits(value) : undefined;
    return digits === undefined ? undefined : new Binary(fromHex(digits), true);
  },
};

/** Days alone, or `[days.]hours:minutes[:seconds[.fraction]]`. */
const TIME_SPAN_TEXT =
  /^(?:(\d+)|(?:(\d+)\.)?([01]?\d|2[0-3]):([0-5]?\d)(?::([0-5]?\d(?:\.\d{1,7})?))?)$/;

/** In milliseconds, as the SDK has it. */
const TIME_SPAN: Conversion = {
  noun: "a time span such as '1.02:30:00'",
  of(value) {
    const parts = typeof value === 'string' ? TIME_SPAN_TEXT.exec(value.trim()) : null;
    if (parts === null) return undefined;
    const [, alone = 0, days = alone, hours = 0, minutes = 0, seconds = 0] = parts;
    return Math.round(1000 * (((+days * 24 + +hours) * 60 + +minutes) * 60 + +seconds));
  },
};

const NONE: Conversion = { noun: 'any value', of: (value) => value };

export function conversionToSystem(name: string): Conversion {
  if (name === 'TimeToLive') return TIME_SPAN;
  if (name === 'ForcePersistence') return BOOLEAN;
  return name === 'ScheduledEnqueueTimeUtc' ? TIME : TEXT;
}

/** For an application property that has this value so far. */
export function conversionToTypeOf(old: Value = NULL_VALUE): Conversion {
  if (old === null || old instanceof Opaque) return NONE;
  if (typeof old === 'string') return TEXT;
  if (typeof old === 'boolean') return BOOLEAN;
  if (old instanceof Timestamp) return TIME;
  if (hasUuidLength(old)) return UUID;
  if (numberOf(old) === undefined) return NONE;
  return isFloat(old) ? DOUBLE : INTEGER;
}

export function isoText({ milliseconds }: Timestamp): string {
  return new Date(Number(milliseconds)).toJSON();
}

function amountOf(value: Value): Numeric | undefined {
  return typeof value === 'boolean' ? Number(value) : numberOf(value);
}

function roundedToEven(number: number): number {
  return Math.abs(number % 1) === 0.5 ? 2 * Math.round(number / 2) : Math.round(number);
}
