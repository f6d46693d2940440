/** Parameters in a text. There, unlike in a program, 2.0 is a float as it is in a filter. */
import { isInteger, isLosslessNumber, parse } from 'lossless-json';
import { ownEntry, toFloat, WholeFloat } from '../../../runtime/index.js';
import { toJsonText } from '../../front/structured/json-text.js';
import type { Params } from '../../options.js';

/** `value` is what was read from the JSON of one parameter, or of an object of them. */
export function withFloatsOf(json: string, value: unknown): unknown {
  return asWritten(value, parse(json, null, { onDuplicateKey: ({ newValue }) => newValue }));
}

function asWritten(value: unknown, written: unknown): unknown {
  if (typeof value === 'number')
    return isLosslessNumber(written) && !isInteger(written.value) ? toFloat(value) : value;
  if (Array.isArray(value))
    return value.map((item, at) => asWritten(item, ownEntry(written, `${at}`)));
  if (value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(
    Object.entries(value as object).map(([key, each]) => [
      key,
      asWritten(each, ownEntry(written, key)),
    ]),
  );
}

/** For YAML's data, in which every integer is a bigint. */
export function withFloats(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withFloats);
  return typeof value === 'number' ? toFloat(value) : value;
}

/** The reverse of `withFloatsOf`. Empty if there are none. */
export function paramsText(params: Params = {}): string {
  const spell = (value: unknown): string => {
    if (value instanceof WholeFloat) return value.float.toFixed(1);
    if (typeof value === 'bigint') return String(value);
    return Array.isArray(value)
      ? `[${value.map(spell).join(', ')}]`
      : toJsonText([value]).slice(1, -1);
  };
  const lines = Object.entries(params).map(
    ([name, value]) => `  ${JSON.stringify(name)}: ${spell(value)}`,
  );
  return lines.length === 0 ? '' : `{\n${lines.join(',\n')}\n}`;
}
