/** Where a message's payload lies. */
import type { Entries } from '../host/host-values.js';
import { isBytes } from '../host/realms.js';
import { isWrapper, unwrap } from '../host/rhea-wrappers.js';
import { OPEN_OBJECT } from '../json/syntax.js';
import { MALFORMED_MESSAGE } from '../values/values.js';
import { spendWork } from '../values/work.js';
import { decodedForHost } from '../wire/as-host.js';
import { checkedPosition, DESCRIBED, isTextCode, MALFORMED, skipValue } from '../wire/format.js';
import type { WireScanner } from '../wire/scanner.js';
import {
  DATA_SECTION,
  FOOTER_SECTION,
  HEADER_SECTION,
  NO_MESSAGE,
  sectionCode,
  SEQUENCE_SECTION,
  VALUE_SECTION,
} from '../wire/sections.js';
import { textEnd, textStart } from '../wire/text.js';
import { valueAt } from '../wire/values.js';

/** The keys to try in turn. */
export type PayloadWays = readonly (readonly string[])[];

/** Gives bytes, text, a parsed value or a failure, and undefined if there is no payload. */
export type PayloadFinder = (message: unknown, ways: PayloadWays) => unknown;

export function payloadOfObject(message: unknown, ways: PayloadWays): unknown {
  const payload = payloadAsGiven(message, ways);
  if (typeof payload !== 'object' || payload === null || isBytes(payload)) return payload;
  if (isWrapper(payload)) return unwrap(payload);
  if (isUnread(payload)) return MALFORMED_MESSAGE;
  // rhea's form of data and sequence sections.
  const { described, multiple, content, typecode } = payload as Entries;
  if (typeof described !== 'function') return payload;
  return multiple ? joinedSections(typecode as number, content as unknown[]) : content;
}

/** A request of Node's that has no `body` is itself the stream of it. */
export function payloadAsGiven(message: unknown, ways: PayloadWays): unknown {
  for (const keys of ways) {
    let payload = message;
    for (const key of keys) payload = (payload as Entries | null | undefined)?.[key];
    if (payload !== undefined) return payload;
  }
  return Symbol.asyncIterator in (message as object) ? message : undefined;
}

/** A stream, a Blob or a promise. Reading one takes time, which a filter does not have. */
export function isUnread(payload: object): boolean {
  const { getReader, stream, then } = payload as Entries;
  return Symbol.asyncIterator in payload || typeof (getReader ?? stream ?? then) === 'function';
}

/** It goes through all the sections, as rhea writes a footer before the body. */
export function payloadOfWire(opened: unknown): unknown {
  const message = opened as WireScanner;
  const { bytes } = message;
  if (bytes === NO_MESSAGE) return MALFORMED_MESSAGE;
  const parts: unknown[] = [];
  let kind = 0;
  for (let at = 0; at < bytes.length;) {
    spendWork(40);
    const start = bytes[at] === DESCRIBED ? skipValue(bytes, at + 1, bytes.length) : MALFORMED;
    const end = skipValue(bytes, start, bytes.length);
    const section = end < 0 ? end : sectionCode(bytes, at + 1);
    if (section < HEADER_SECTION || section > FOOTER_SECTION) return MALFORMED_MESSAGE;
    if (section >= DATA_SECTION && section <= VALUE_SECTION) {
      if (parts.length > 0 && section !== kind) return MALFORMED_MESSAGE;
      parts.push(sectionValue(message, checkedPosition(bytes, start, end)));
      kind = section;
    }
    at = end;
  }

  return parts.length > 1 ? joinedSections(kind, parts) : parts[0];
}

/** The text of a JSON object stays where it is, as its bytes. */
function sectionValue(message: WireScanner, at: number): unknown {
  const { bytes } = message;
  const isObject = isTextCode(bytes[at] as number) && bytes[textStart(bytes, at)] === OPEN_OBJECT;
  return isObject
    ? bytes.subarray(textStart(bytes, at), textEnd(bytes, at))
    : decodedForHost(valueAt(message, at));
}

/** A sender may cut its bytes, or its list, into several sections. */
function joinedSections(section: number, parts: readonly unknown[]): unknown {
  if (section === SEQUENCE_SECTION) return parts.flat();
  if (section !== DATA_SECTION || !parts.every(isBytes)) return MALFORMED_MESSAGE;
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
