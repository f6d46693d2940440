import { parseExactly } from '../../../runtime/index.js';
import type { JsonObject } from '../../tree/json-values.js';
import { VALUE_TAGS } from '../../tree/json-values.js';

const MAY_HAVE_TAG = /"(Buffer|\$(timestamp|double|binary|long))"/;

/** A vendor function may count on a Buffer, which a browser lacks. */
const Bytes =
  (globalThis as { Buffer?: { from(data: ArrayLike<number>): Uint8Array } }).Buffer ?? Uint8Array;

/** JSON.parse, but a 64-bit integer stays exact, and `{"type":"Buffer"}` is a Buffer again, as is a tagged value what it stands for. */
export function parseJson(text: string): unknown {
  const value = parseExactly(text);
  return MAY_HAVE_TAG.test(text) ? revived(value) : value;
}

/** In place, and without the recursion of a reviver, which a deep record would overflow. */
function revived(root: unknown): unknown {
  const top = [root];
  const holders: object[] = [top];
  for (let holder; (holder = holders.pop() as Record<string | number, unknown> | undefined);) {
    for (const key of Array.isArray(holder) ? holder.keys() : Object.keys(holder)) {
      const value = holder[key];
      if (isBufferJson(value)) holder[key] = Bytes.from(value.data);
      else if (typeof value === 'object' && value !== null) {
        const tagged = taggedValue(value as JsonObject);
        if (tagged === undefined) holders.push(value);
        else holder[key] = tagged;
      }
    }
  }
  return top[0];
}

function taggedValue(object: JsonObject): unknown {
  const [tag = '', ...others] = Object.keys(object);
  const value = others.length === 0 ? VALUE_TAGS.get(tag)?.(object[tag]) : undefined;
  return value instanceof Uint8Array ? Bytes.from(value) : value;
}

function isBufferJson(value: unknown): value is { data: number[] } {
  const { type, data } = (value ?? {}) as { type?: unknown; data?: unknown };
  return type === 'Buffer' && Array.isArray(data) && data.every(Number.isInteger);
}
