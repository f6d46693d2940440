/** A structured filter as text: JSON, with tags for the values that JSON lacks. */
import { isBytes, isDate } from '../../../runtime/index.js';
import { quote } from '../../diagnostics/quote.js';
import { VALUE_TAGS, tagFor } from '../../tree/json-values.js';
import { ArrayReference } from './definition.js';
import { Members, membersOf, objectOf, parseInOrder } from './ordered-json.js';

const TAGS = new Map([...VALUE_TAGS]).set('$array', (items) =>
  Array.isArray(items) ? ArrayReference.from(items) : undefined,
);

const PATTERN_KEYS = ['eventBridge', 'FilterPolicy', 'FilterCriteria'];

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
  const tag = tagFor(value);
  if (tag || typeof value !== 'object' || value === null) return tag ?? value;
  if (value instanceof ArrayReference) return { $array: Array.from(value, tagged) };
  if (Array.isArray(value)) return value.map(tagged);
  // A key that looks like a tag gets one more $.
  return Object.fromEntries(
    Object.entries(value).map(([key, entry]) => [isTagLike(key) ? `$${key}` : key, tagged(entry)]),
  );
}

/** Throws if the text is no JSON, gives a key twice outside a pattern, or has a bad tag. */
export function fromJsonText(text: string): unknown {
  return untagged(parseInOrder(text));
}

/** Throws a TypeError if a tag holds the wrong kind of value. */
export function untagged(value: unknown, isInPattern = false): unknown {
  if (Array.isArray(value)) return value.map((item) => untagged(item, isInPattern));
  if (typeof value !== 'object' || value === null || isDate(value) || isBytes(value)) return value;
  const repeated = value instanceof Members && !isInPattern ? value.repeatedKey : undefined;
  if (repeated !== undefined) throw new TypeError(`The key ${quote(repeated)} is given twice`);
  const entries = membersOf(value).map(
    ([key, entry]) => [key, untagged(entry, isInPattern || PATTERN_KEYS.includes(key))] as const,
  );
  const [[key, written] = ['', null]] = entries;
  const untag = entries.length === 1 ? TAGS.get(key) : undefined;
  if (untag === undefined) {
    return (isInPattern ? objectOf : Object.fromEntries<unknown>)(
      entries.map(([name, entry]) => [
        isTagLike(name) ? name.replace('$$', () => '$') : name,
        entry,
      ]),
    );
  }
  const result = untag(written);
  if (result === undefined) throw new TypeError(`${key} cannot hold this value`);
  return result;
}

function isTagLike(key: string): boolean {
  return TAGS.has(key.replace(/^\$+/, '$'));
}
