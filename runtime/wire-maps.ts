/** Searches an encoded map for one key after another, in a single walk. */
import {
  ABSENT,
  DESCRIBED,
  isTextCode,
  MALFORMED,
  NULL_CODE,
  sizeAt,
  sizeWidth,
  skipData,
  skipValue,
  undescribed,
} from './wire-format.js';
import { bytesEqual, textEnd, textStart } from './wire-text.js';

const KEY_BUCKETS = 256;

/** The entries of one map that have been passed so far, chained by their keys' fingerprints. */
export class MapWalk {
  /** The offset of the next key, or what a search gives once there is none. */
  next = 0;
  end = 0;
  unread = 0;
  count = 0;
  /** One bit for each fingerprint's low five bits, which spares most searches the chains. */
  seen = 0;
  /** Four numbers an entry: fingerprint, key, value, and the previous entry in its bucket. */
  readonly entries: number[] = [];
  /** Never cleared: a head counts only if the entry that it names is of this walk and this bucket. */
  readonly heads = new Int32Array(KEY_BUCKETS);
}

/** The position of the value of the first entry with this key, which is given as bytes. */
export function searchMap(
  walk: MapWalk,
  bytes: Uint8Array,
  key: string,
  fingerprint: number,
): number {
  if (walk.seen & (1 << fingerprint)) {
    const passed = findPassed(walk, bytes, key, fingerprint);
    if (passed >= 0) return passed;
  }
  const { end } = walk;
  while (walk.next >= 0) {
    if (walk.unread-- === 0) return (walk.next = walk.next === end ? ABSENT : MALFORMED);
    const start = walk.next;
    const valueStart = skipValue(bytes, start, end);
    walk.next = skipValue(bytes, valueStart, end);
    if (walk.next < 0) break;
    const at = bytes[start] === DESCRIBED ? undescribed(bytes, start, end) : start;
    if (!isTextCode(bytes[at] as number)) continue;
    const value =
      bytes[valueStart] === DESCRIBED ? undescribed(bytes, valueStart, end) : valueStart;
    const keyStart = textStart(bytes, at);
    const print = keyFingerprint(bytes, keyStart, valueStart);
    remember(walk, print, at, value);
    if (print === fingerprint && bytesEqual(bytes, keyStart, valueStart, key)) return value;
  }
  return walk.next;
}

/** A hash of a key that looks at three bytes only. */
export function keyFingerprint(bytes: Uint8Array, start: number, end: number): number {
  if (start === end) return 0;
  const middle = bytes[(start + end) >>> 1] as number;
  const hash =
    (end - start) * 7 + (bytes[start] as number) * 131 + middle * 31 + (bytes[end - 1] as number);
  return hash & 0xffffff;
}

/** `map` is a position, which may be ABSENT or MALFORMED. */
export function openMap(walk: MapWalk, bytes: Uint8Array, map: number): void {
  walk.count = walk.seen = 0;
  const code = map < 0 ? NULL_CODE : (bytes[map] as number);
  if ((code & 0xef) !== 0xc1) {
    walk.next = code === NULL_CODE && map !== MALFORMED ? ABSENT : MALFORMED;
    return;
  }
  const first = map + 1 + 2 * sizeWidth(code);
  walk.end = skipData(bytes, code, map + 1, bytes.length);
  const count = first <= walk.end ? sizeAt(bytes, map + 1 + sizeWidth(code), code) : 1;
  walk.next = count & 1 ? MALFORMED : first;
  walk.unread = count >>> 1;
}

function remember(walk: MapWalk, fingerprint: number, key: number, value: number): void {
  const { entries, count } = walk;
  const previous = headOf(walk, fingerprint);
  entries[count] = fingerprint;
  entries[count + 1] = key;
  entries[count + 2] = value;
  entries[count + 3] = previous;
  walk.heads[fingerprint & (KEY_BUCKETS - 1)] = count;
  walk.seen |= 1 << fingerprint;
  walk.count = count + 4;
}

function headOf({ heads, entries, count }: MapWalk, fingerprint: number): number {
  const head = heads[fingerprint & (KEY_BUCKETS - 1)] as number;
  return head < count && (((entries[head] as number) ^ fingerprint) & (KEY_BUCKETS - 1)) === 0
    ? head
    : ABSENT;
}

function findPassed(walk: MapWalk, bytes: Uint8Array, key: string, fingerprint: number): number {
  const { entries } = walk;
  let found = ABSENT;
  // Chains run backwards, and of two equal keys the first counts.
  for (let entry = headOf(walk, fingerprint); entry >= 0; entry = entries[entry + 3] as number) {
    if (entries[entry] !== fingerprint) continue;
    const at = entries[entry + 1] as number;
    if (bytesEqual(bytes, textStart(bytes, at), textEnd(bytes, at), key))
      found = entries[entry + 2] as number;
  }
  return found;
}
