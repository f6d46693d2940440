/** Headers that are not the keys of a plain object, and attributes that say their own type. */
import { fromBase64 } from '../values/bytes.js';
import { Binary, UnreadableText, type Value } from '../values/values.js';
import { spendOnLength, spendWork } from '../values/work.js';
import { fromHost, ownEntry, toHost, type Entries } from './host-values.js';
import { paidItems } from './spread.js';
import { fromNumberText } from './text-values.js';

/** A Map, a fetch Headers, or those of a NATS message, whose `get` gives '' for one that is absent. */
interface HeaderBag {
  has(name: string): boolean;
  get(name: string): unknown;
  keys(): Iterable<unknown>;
  /** Only NATS's takes a name. */
  values(name: string): unknown;
}

function isHeaderBag(holder: unknown): holder is HeaderBag {
  return typeof (holder as Partial<HeaderBag> | undefined)?.get === 'function';
}

/** HTTP's names may come in any case. */
export function headerEntry(holder: unknown, name: string): unknown {
  const exact = exactHeader(holder, name);
  if (exact !== undefined) return exact;
  const lower = name.toLowerCase();
  const names = namesIn(holder);
  spendWork(50 * names.length);
  const other = names.find((each) => each.toLowerCase() === lower);
  return other === undefined ? undefined : exactHeader(holder, other);
}

/** A header that is given several times is a list. */
export function exactHeader(holder: unknown, name: string): unknown {
  if (Array.isArray(holder))
    return oneOrList(
      recordsIn(holder)
        .map((pair) => ownEntry(pair, name))
        .filter((raw) => raw !== undefined),
    );
  if (!isHeaderBag(holder)) return ownEntry(holder, name);
  try {
    if (!holder.has(name)) return undefined;
  } catch {
    // Headers throws at a name that HTTP does not allow.
    return undefined;
  }
  return holder.values.length > 0 ? oneOrList(holder.values(name) as unknown[]) : holder.get(name);
}

function oneOrList(values: readonly unknown[]): unknown {
  return values.length > 1 ? values : values[0];
}

function namesIn(holder: unknown): string[] {
  if (isHeaderBag(holder)) return Array.from(holder.keys(), String);
  return (Array.isArray(holder) ? recordsIn(holder) : [holder]).flatMap((each) =>
    Object.keys(each ?? {}),
  );
}

/** Kafka's clients list objects, a spread Headers gives pairs, and Node's `rawHeaders` names and values in turn. */
function recordsIn(list: readonly unknown[]): readonly unknown[] {
  const items = paidItems(list);
  if (typeof items[0] === 'string')
    return items.flatMap((name, at) => (at % 2 === 0 ? { [String(name)]: items[at + 1] } : []));
  return items.map((item) =>
    Array.isArray(item) ? { [String(item[0])]: item[1] as unknown } : item,
  );
}

/** For a section with several paths. A header that is named `headers` holds no others. */
export function firstHolder(first: unknown, second: unknown): unknown {
  return typeof first === 'object' && first !== null ? first : second;
}

/** Shows a holder to a pattern, as far as `entryOf` asks of a Map. */
export class LookedUpEntries {
  readonly [Symbol.toStringTag] = 'Map';
  readonly get: (name: string) => unknown;
  constructor(holder: unknown, entryIn: (holder: unknown, name: string) => unknown) {
    this.get = (name) => entryIn(holder, name);
  }
}

/** Shows a holder as a plain object, for a search by a name in any case. */
export function recordOfEntries(
  holder: unknown,
  entryIn: (holder: unknown, name: string) => unknown,
): unknown {
  if (typeof holder !== 'object' || holder === null) return holder;
  const names = paidItems(namesIn(holder));
  return Object.fromEntries(Array.from(new Set(names), (name) => [name, entryIn(holder, name)]));
}

function fromAwsAttribute(raw: unknown): Value {
  if (typeof raw !== 'object' || raw === null) return fromHost(raw);
  const attribute = raw as Entries;
  const type = attribute.DataType ?? attribute.dataType ?? attribute.Type;
  const text = attribute.StringValue ?? attribute.stringValue ?? attribute.Value;
  if (typeof type !== 'string') return fromHost(raw);
  if (type.startsWith('Number')) return fromNumberText(text);
  if (typeof text === 'string' && type !== 'String') spendOnLength(text.length, 10);
  try {
    if (type === 'String.Array') return fromHost(JSON.parse(text as string));
    if (!type.startsWith('Binary')) return fromHost(text);
    const bytes = attribute.BinaryValue ?? attribute.binaryValue ?? text;
    if (typeof bytes !== 'string') return fromHost(bytes);
    return new Binary(fromBase64(bytes));
  } catch {
    return new UnreadableText(String(text), type === 'String.Array' ? 'list' : 'binary');
  }
}

/** No attribute can have this name. It exists if any does. */
export const ANY_ATTRIBUTE = '*';

/** An attribute of SQS or SNS, as their SDKs, Lambda or a notification spell it. */
export function attributeEntry(holder: unknown, name: string): unknown {
  if (name === ANY_ATTRIBUTE) return namesIn(holder)[0];
  const raw = ownEntry(holder, name);
  return raw === undefined ? undefined : toHost(fromAwsAttribute(raw));
}
