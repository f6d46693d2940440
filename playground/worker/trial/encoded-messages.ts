/** Finds AMQP messages that are written in base64 or hex: one to a line, or wrapped as tools wrap them. */
import {
  FOOTER_SECTION,
  fromHex,
  HEADER_SECTION,
  sectionCode,
  skipValue,
} from '../../../runtime/index.js';
import { fromBase64 } from '../../state/base64.js';

export interface EncodedMessage {
  /** The index of its first line, and of the line after its last. */
  readonly from: number;
  readonly to: number;
  /** Undefined if they are damaged. */
  readonly bytes: Uint8Array | undefined;
}

type Decoder = (line: string) => Uint8Array | undefined;

const HEX_SEPARATORS = /0x|\\x|[\s:,-]/gi;

const ofHex: Decoder = (line) => {
  const digits = line.replace(HEX_SEPARATORS, '');
  return /^[\da-f]+$/i.test(digits) && digits.length % 2 === 0 ? fromHex(digits) : undefined;
};

const ofBase64: Decoder = (line) => {
  try {
    return line.trim() === '' ? undefined : fromBase64(line.trim());
  } catch {
    return undefined;
  }
};

/** A message opens with a zero byte, and a descriptor that is a small number, a long one or a symbol. */
function decoderFor(line: string): Decoder | undefined {
  if (/^00(53|80|a3)/i.test(line.trimStart().slice(0, 16).replace(HEX_SEPARATORS, '')))
    return ofHex;
  return /^\s*A(FN|IA|KM)/.test(line) ? ofBase64 : undefined;
}

/** In bytes. A tool that wraps puts at least so many on a line. */
const NARROWEST_WRAP = 8;

export function encodedMessagesIn(lines: readonly string[]): EncodedMessage[] {
  const found: EncodedMessage[] = [];
  for (let at = 0; at < lines.length;) {
    const decode = decoderFor(lines[at] as string);
    if (decode === undefined) {
      at++;
      continue;
    }
    const isRagged =
      decode === ofBase64
        ? (lines[at] as string).trim().length % 4 !== 0
        : !decode(lines[at] as string);
    const messages = isRagged
      ? [raggedMessageAt(lines, at, decode)]
      : messagesIn(rowsAt(lines, at, decode), at);
    for (const message of messages) found.push(message);
    if ((found.at(-1)?.to ?? 0) <= at) found.push({ from: at, to: at + 1, bytes: undefined });
    at = (found.at(-1) as EncodedMessage).to;
  }
  return found;
}

/** The lines that are as long as the first, and a shorter one after them. */
function rowsAt(lines: readonly string[], first: number, decode: Decoder): Uint8Array[] {
  const rows: Uint8Array[] = [];
  for (let row; (row = decode(lines[first + rows.length] ?? ''));) {
    const width = (rows[0] ?? row).length;
    if (row.length > width) break;
    rows.push(row);
    if (row.length < Math.max(width, NARROWEST_WRAP)) break;
  }
  return rows;
}

/** For a width that cuts through a byte, so that the lines can only be decoded together. */
function raggedMessageAt(lines: readonly string[], from: number, decode: Decoder): EncodedMessage {
  const textAt = (at: number): string => lines[at]?.trim() ?? '';
  const width = textAt(from).length;
  const goesOn = (at: number): boolean =>
    textAt(at - 1).length === width &&
    textAt(at).length <= width &&
    /^[\w+/=-]+$/.test(textAt(at)) &&
    !decoderFor(textAt(at));
  let end = from + 1;
  while (goesOn(end)) end++;
  // What looks like its last line may be none of it.
  for (const to of new Set([end, Math.max(from + 1, end - 1)])) {
    const bytes = decode(lines.slice(from, to).join(''));
    if (bytes && endOfMessage(bytes, 0, new Map()) === bytes.length) return { from, to, bytes };
  }
  return { from, to: end, bytes: undefined };
}

/** Of rows that may each go on in the next. A message starts and ends with a row. */
function* messagesIn(rows: readonly Uint8Array[], firstLine: number): Generator<EncodedMessage> {
  const starts = [0];
  for (const row of rows) starts.push((starts.at(-1) as number) + row.length);
  const bytes = new Uint8Array(starts.at(-1) as number);
  rows.forEach((row, index) => bytes.set(row, starts[index]));
  const rowAt = new Map(starts.map((start, index) => [start, index]));
  for (let row = 0; row < rows.length;) {
    const [from, start] = [firstLine + row, starts[row] as number];
    const end = endOfMessage(bytes, start, rowAt);
    const isWhole = end > start && rowAt.has(end);
    if (isWhole) row = rowAt.get(end) as number;
    else while (++row < rows.length && sectionAt(bytes, starts[row] as number) === undefined);
    yield { from, to: firstLine + row, bytes: isWhole ? bytes.subarray(start, end) : undefined };
  }
}

/** Sections come in order. A body may have several, but one that opens a row starts the next message. */
function endOfMessage(bytes: Uint8Array, start: number, rowAt: Map<number, number>): number {
  for (let at = start, last = 0; ;) {
    const section = sectionAt(bytes, at) ?? -1;
    if (section < last || (section === last && rowAt.has(at))) return at;
    [at, last] = [skipValue(bytes, at, bytes.length), section];
  }
}

function sectionAt(bytes: Uint8Array, at: number): number | undefined {
  if (bytes[at] !== 0 || skipValue(bytes, at + 1, bytes.length) < 0) return undefined;
  const section = sectionCode(bytes, at + 1);
  return section >= HEADER_SECTION && section <= FOOTER_SECTION ? section : undefined;
}
