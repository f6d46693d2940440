/** A structured filter as text: JSON, with tags for the values that JSON lacks. */
import { toHex } from '../../runtime/index.js';
import { ArrayReference } from './definition.js';

const TAGS = new Map<string, (written: never) => unknown>([
  ['$long', (digits: string) => BigInt(digits)],
  ['$double', (text: string) => Number(text)],
  ['$timestamp', (milliseconds: number) => new Date(milliseconds)],
  [
    '$binary',
    (hex: string) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16)),
  ],
  ['$array', (items: unknown[]) => ArrayReference.from(items)],
]);

/** No SQL starts with a brace. */
export function isJsonText(text: string): boolean {
  return /^\s*\{/.test(text);
}

export function toJsonText(definition: unknown): string {
  return typeof definition === 'boolean'
    ? String(definition).toUpperCase()
    : JSON.stringify(tagged(definition));
}

function tagged(value: unknown): unknown {
  if (typeof value === 'bigint') return { $long: String(value) };
  if (typeof value === 'number' && !Number.isFinite(value)) return { $double: String(value) };
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Date) return { $timestamp: value.getTime() };
  if (value instanceof Uint8Array) return { $binary: toHex(value) };
  if (value instanceof ArrayReference) return { $array: Array.from(value, tagged) };
  if (Array.isArray(value)) return value.map(tagged);
  // A key that looks like a tag gets one more $.
  return Object.fromEntries(
    Object.entries(value).map(([key, entry]) => [isTagLike(key) ? `$${key}` : key, tagged(entry)]),
  );
}

/** Throws if the text is no JSON, or a tag holds the wrong kind of value. */
export function fromJsonText(text: string): unknown {
  return JSON.parse(text, (_key, value: unknown) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    const entries = Object.entries(value);
    const [[key, written] = ['', null]] = entries;
    const untag = entries.length === 1 ? TAGS.get(key) : undefined;
    if (untag) return untag(written as never);
    return Object.fromEntries(
      entries.map(([name, entry]) => [
        isTagLike(name) ? name.replace('$$', () => '$') : name,
        entry,
      ]),
    );
  });
}

function isTagLike(key: string): boolean {
  return TAGS.has(key.replace(/^\$+/, '$'));
}
