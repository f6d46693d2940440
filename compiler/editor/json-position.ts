/** Where a cursor stands in JSON that is half typed. Only the text before it is read for structure. */
import type { Path, Span } from '../tree/span.js';

export interface JsonPosition {
  /** To the object whose key is being written, or else to the value. */
  readonly path: Path;
  readonly isKey: boolean;
  /** The keys that the object has before the cursor, or the list's scalars as they are written. */
  readonly siblings: readonly string[];
  /** Up to the cursor, without the opening quote, and with its escapes as they are written. */
  readonly typed: string;
  readonly isQuoted: boolean;
  /** Of the whole word or string. */
  readonly span: Span;
}

interface Frame {
  /** In an object, undefined until a key has its colon. */
  step: string | number | undefined;
  readonly isList: boolean;
  readonly siblings: string[];
  /** Whether a value has ended, so that a comma must come. */
  isFull: boolean;
}

/** A string ends with its line at the latest. */
const TOKEN = /"(?:[^"\\\n]|\\.?)*(")?|[{}[\]:,]|[^\s"{}[\]:,]+/g;
const MARK = /^[{}[\]:,]$/;

/** Undefined outside every bracket, and where only a comma or a colon can come. */
export function jsonPositionAt(text: string, offset: number): JsonPosition | undefined {
  const tokens = Array.from(text.slice(0, offset).matchAll(TOKEN));
  const last = tokens.at(-1);
  const isInWord =
    last && last.index + last[0].length === offset && !last[1] && !MARK.test(last[0]);
  const word = isInWord ? last[0] : '';
  const frames: Frame[] = [];
  for (const [token] of isInWord ? tokens.slice(0, -1) : tokens) pass(token, frames);
  const frame = frames.at(-1);
  if (frame === undefined || frame.isFull) return undefined;
  const isQuoted = word.startsWith('"');
  const tail = (isQuoted ? REST_OF_STRING : word ? REST_OF_WORD : NOTHING).exec(text.slice(offset));
  return {
    path: frames.flatMap(({ step }) => step ?? []),
    isKey: frame.step === undefined,
    siblings: frame.siblings,
    typed: word.slice(Number(isQuoted)),
    isQuoted,
    span: { start: offset - word.length, end: offset + (tail?.[0].length ?? 0) },
  };
}

/** The next quote closes this string only if what follows a string follows it. Otherwise it opens another. */
const REST_OF_STRING = /^(?:[^"\\\n]|\\.)*"(?=\s*(?:[:,\]}]|$)|[ \t]*\r?\n)/;
const REST_OF_WORD = /^[^\s"{}[\]:,]*/;
const NOTHING = /^/;

function pass(token: string, frames: Frame[]): void {
  const frame = frames.at(-1);
  if (token === '{' || token === '[') {
    const isList = token === '[';
    if (frame) frame.isFull = true;
    frames.push({ step: isList ? 0 : undefined, isList, siblings: [], isFull: false });
  } else if (token === '}' || token === ']') {
    frames.pop();
  } else if (frame === undefined) {
    return;
  } else if (token === ',') {
    frame.step = frame.isList ? Number(frame.step) + 1 : undefined;
    frame.isFull = false;
  } else if (token === ':') {
    if (!frame.isList) frame.step = frame.siblings.at(-1) ?? '';
    frame.isFull = false;
  } else {
    // After a value, it is a key whose comma is missing.
    const isKey = !frame.isList && (frame.step === undefined || frame.isFull);
    if (isKey || frame.isList) frame.siblings.push(isKey ? unquoted(token) : token);
    frame.isFull = true;
  }
}

function unquoted(token: string): string {
  try {
    return String(JSON.parse(token));
  } catch {
    return token.replace(/^"|"$/g, '');
  }
}
