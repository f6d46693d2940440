/** JSON.parse, but a 64-bit integer stays exact. */
import { exactNumber } from './numbers.js';

const MAY_HAVE_LONG_INTEGER = /[:,[]\s*-?\d{16}|^\s*-?\d{16}/;

/** A string that is built with `+` keeps a node for every piece, so they are joined in batches. */
const PIECES_PER_BATCH = 4096;

/** Throws a SyntaxError. */
export function parseExactly(text: string): unknown {
  const rounded: unknown = JSON.parse(text);
  const quoted = MAY_HAVE_LONG_INTEGER.test(text) ? withLongIntegersQuoted(text) : text;
  return quoted === text ? rounded : withDigitsOf(JSON.parse(quoted), rounded);
}

/** A parser in JavaScript that keeps digits would build each string a character at a time, in 30 times the memory. */
function withLongIntegersQuoted(text: string): string {
  const tokens = /"|(?<![\w.+-])-?[1-9]\d{15,19}(?![\w.])/g;
  const batches: string[] = [];
  const pieces: string[] = [];
  let from = 0;
  for (let found; (found = tokens.exec(text));) {
    if (found[0] === '"') {
      tokens.lastIndex = afterClosingQuote(text, found.index);
    } else if (!Number.isSafeInteger(Number(found[0]))) {
      pieces.push(`${text.slice(from, found.index)}"${found[0]}"`);
      from = tokens.lastIndex;
      if (pieces.length === PIECES_PER_BATCH) batches.push(pieces.splice(0).join(''));
    }
  }
  return from === 0 ? text : [...batches, ...pieces, text.slice(from)].join('');
}

function afterClosingQuote(text: string, start: number): number {
  for (let at = start; (at = text.indexOf('"', at + 1)) >= 0;) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at + 1;
  }
  return text.length;
}

/** The two differ only where one has a number and the other its digits. It needs no stack, which a deep value would overflow. */
function withDigitsOf(quoted: unknown, rounded: unknown): unknown {
  type Holder = Record<string | number, unknown>;
  const top = { value: rounded };
  const pairs: [Holder, Holder][] = [[top, { value: quoted }]];
  for (let pair; (pair = pairs.pop());) {
    const [holder, twin] = pair;
    for (const key of Array.isArray(holder) ? holder.keys() : Object.keys(holder)) {
      const [value, digits] = [holder[key], twin[key]];
      if (typeof value === 'number' && typeof digits === 'string')
        holder[key] = exactNumber(digits);
      else if (typeof value === 'object' && value !== null)
        pairs.push([value as Holder, digits as Holder]);
    }
  }
  return top.value;
}
