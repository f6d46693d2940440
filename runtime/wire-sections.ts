/**
 * Finds fields in an encoded message. It walks no further than it must, and remembers what it has
 * passed until the next message begins, so nothing is walked twice. All filters share that memory.
 */
import {
  ABSENT,
  DESCRIBED,
  int32At,
  isTextCode,
  MALFORMED,
  NULL_CODE,
  positionAt,
  sizeAt,
  sizeWidth,
  skipValue,
} from './wire-format.js';
import { MapWalk, openMap, searchMap } from './wire-maps.js';
import { bytesEqual, textEnd, textStart } from './wire-text.js';

const FIRST_SECTION = 0x70;
const LAST_SECTION = 0x78;
const BODY_SECTIONS_FROM = 0x75;

/** In the order of their codes. */
const SECTION_SYMBOLS = [
  'amqp:header:list',
  'amqp:delivery-annotations:map',
  'amqp:message-annotations:map',
  'amqp:properties:list',
  'amqp:application-properties:map',
  'amqp:data:binary',
  'amqp:amqp-sequence:list',
  'amqp:amqp-value:*',
  'amqp:footer:map',
];

class MessageWalk {
  /** Changes with every message, so that a caller can tell whether the walk is still its own. */
  serial = 0;
  /** The code of the last section reached, and the offset of its value. */
  code = 0;
  value = 0;
  /** One bit for each section whose map walk is under way. */
  openMaps = 0;
  readonly starts = new Array<number>(SECTION_SYMBOLS.length).fill(ABSENT);
  readonly maps = SECTION_SYMBOLS.map(() => new MapWalk());
}

const WALK = /* @__PURE__ */ new MessageWalk();

/** Forgets the last message. Throws if this one is not bytes. */
export function beginMessage(message: unknown): number {
  if (!ArrayBuffer.isView(message) || !(message instanceof Uint8Array)) {
    throw new TypeError('The wire layout reads a Uint8Array.');
  }
  WALK.code = FIRST_SECTION - 1;
  WALK.openMaps = 0;
  return (WALK.serial = (WALK.serial + 1) & 0x3fffffff);
}

/** Begins the message again, if another has been read since `serial`. */
export function resumeMessage(message: unknown, serial: number): number {
  return serial === WALK.serial ? serial : beginMessage(message);
}

/** The position of a section's list or map. Sections come in order, so a later one ends the search. */
function findSection(bytes: Uint8Array, wanted: number): number {
  const { length } = bytes;
  const { starts } = WALK;
  while (WALK.code < wanted) {
    const at = WALK.code < FIRST_SECTION ? 0 : skipValue(bytes, WALK.value, length);
    if (at === length) return ABSENT;
    if (at < 0 || bytes[at] !== DESCRIBED) return MALFORMED;
    const isShort = at + 3 <= length && bytes[at + 1] === 0x53;
    const value = isShort ? at + 3 : skipValue(bytes, at + 1, length);
    if (value < 0) return MALFORMED;
    const code = isShort ? (bytes[at + 2] as number) : longSectionCode(bytes, at + 1);
    const isInOrder = code > WALK.code || (code === WALK.code && code >= BODY_SECTIONS_FROM);
    if (!isInOrder || code > LAST_SECTION) return MALFORMED;
    for (let skipped = WALK.code + 1; skipped < code; skipped++)
      starts[skipped - FIRST_SECTION] = ABSENT;
    starts[code - FIRST_SECTION] = WALK.value = value;
    WALK.code = code;
  }
  const start = starts[wanted - FIRST_SECTION] as number;
  return start < 0 ? start : positionAt(bytes, start, length);
}

function longSectionCode(bytes: Uint8Array, at: number): number {
  const code = bytes[at] as number;
  if (code === 0x80) return int32At(bytes, at + 1) === 0 ? int32At(bytes, at + 5) : MALFORMED;
  if (!isTextCode(code)) return MALFORMED;
  const [start, end] = [textStart(bytes, at), textEnd(bytes, at)];
  for (let index = 0; index < SECTION_SYMBOLS.length; index++) {
    if (bytesEqual(bytes, start, end, SECTION_SYMBOLS[index] as string))
      return FIRST_SECTION + index;
  }
  return MALFORMED;
}

/** The position of a field of the header or the properties. */
export function findField(bytes: Uint8Array, section: number, index: number): number {
  const list = findSection(bytes, section);
  if (list < 0) return list;
  const code = bytes[list] as number;
  if (code === 0x45 || code === NULL_CODE) return ABSENT;
  return (code & 0xef) === 0xc0 ? findItem(bytes, code, list + 1, index) : MALFORMED;
}

/** The position of an item of the list whose data starts at `data`. */
function findItem(bytes: Uint8Array, code: number, data: number, index: number): number {
  const width = sizeWidth(code);
  const end = data + width + sizeAt(bytes, data, code);
  let at = data + 2 * width;
  if (at > end) return MALFORMED;
  if (index >= sizeAt(bytes, data + width, code)) return ABSENT;
  for (let skipped = 0; skipped < index && at >= 0; skipped++) at = skipValue(bytes, at, end);
  return positionAt(bytes, at, end);
}

/** The position of the value of a section's first entry with this key, which is given as bytes. */
export function findEntry(
  bytes: Uint8Array,
  section: number,
  key: string,
  fingerprint: number,
): number {
  const map = WALK.maps[section - FIRST_SECTION] as MapWalk;
  const bit = 1 << (section - FIRST_SECTION);
  if ((WALK.openMaps & bit) === 0) {
    WALK.openMaps |= bit;
    openMap(map, bytes, findSection(bytes, section));
  }
  return searchMap(map, bytes, key, fingerprint);
}
