/** What structured filters ask of a value's kind, and of a list. Like them, these are never unknown. */
import { Binary, Failure, MALFORMED_MESSAGE, Opaque, type Value } from '../values/values.js';

export function isMap(value: Value): Value {
  return value === MALFORMED_MESSAGE ? value : value instanceof Opaque && value.kind === 'map';
}

export function isString(value: Value): Value {
  return value instanceof Failure ? value : typeof value === 'string';
}

export function isBinary(value: Value): Value {
  return value instanceof Failure ? value : value instanceof Binary;
}

/** A list may be longer than its reference, unless either is an array. */
export function holdsItems(value: Value, count: Value, isArray: Value): Value {
  if (!(value instanceof Opaque)) return value === MALFORMED_MESSAGE && value;
  if (value.kind === 'list' && !isArray) return value.size >= (count as number);
  return (value.kind === 'list' || value.kind === 'array') && value.size === count;
}
