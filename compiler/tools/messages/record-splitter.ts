import { encodeUtf8 } from '../../../runtime/index.js';
import { utf8Text } from '../manifest/encoding.js';

export interface JsonRecord {
  /** Where it starts. */
  readonly line: number;
  /** On one line. Undefined if its bytes are not UTF-8. */
  readonly text: string | undefined;
}

const LONGEST_RECORD = 256 * 1024 * 1024;

/** How much of the input may pass before its form is settled. */
const LONGEST_OPENING = 65_536;

const [NEWLINE, QUOTE, COMMA, BACKSLASH] = [0x0a, 0x22, 0x2c, 0x5c];
const [OPEN_BRACKET, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE] = [0x5b, 0x5d, 0x7b, 0x7d];

/**
 * Cuts UTF-8 into JSON texts as it arrives, without parsing them, and holds one at a time. A file is JSON
 * Lines, where a bad line spoils only itself, unless it opens with an array or with an object that is
 * spread over lines.
 */
export class RecordSplitter {
  private line = 1;
  private startLine = 1;
  private pending: Uint8Array[] = [];
  private pendingLength = 0;
  private depth = 0;
  private isInArray = false;
  private isInString = false;
  private isEscaped = false;

  constructor(private form?: 'lines' | 'document') {}

  split(chunk: Uint8Array): JsonRecord[] {
    if (this.form !== undefined)
      return this.form === 'lines' ? this.splitLines(chunk) : this.splitDocument(chunk);
    const opening = this.take(chunk);
    this.form = formOf(opening);
    if (this.form !== undefined) return this.split(opening);
    this.hold(opening);
    return [];
  }

  /** The last record, if no line break follows it. */
  end(): JsonRecord[] {
    return this.split(Uint8Array.of(NEWLINE));
  }

  /** What the end of the input has cut short, if anything. */
  unfinished(): { line: number; what: string } | undefined {
    if (this.depth > 0) return { line: this.startLine, what: 'this record' };
    return this.isInArray ? { line: this.startLine, what: 'the array' } : undefined;
  }

  private splitLines(chunk: Uint8Array): JsonRecord[] {
    const records: JsonRecord[] = [];
    let from = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, from)) >= 0; from = end + 1) {
      // Files that were joined end to end have a byte order mark on later lines too.
      const text = utf8Text(this.take(chunk.subarray(from, end)))?.replace(/^\uFEFF|\r$/g, '');
      if (text?.trim() !== '')
        for (const each of objectsIn(text)) records.push({ line: this.line, text: each });
      this.startLine = ++this.line;
    }
    this.hold(chunk.subarray(from));
    return records;
  }

  private splitDocument(chunk: Uint8Array): JsonRecord[] {
    const records: JsonRecord[] = [];
    let from = 0;
    const finish = (end: number, next: number, line: number): void => {
      const text = utf8Text(this.take(chunk.subarray(from, end)));
      if (text?.trim() !== '')
        records.push({ line: (this.startLine = line), text: text && onOneLine(text) });
      from = next;
    };
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at] as number;
      if (byte === NEWLINE) {
        // A JSON string cannot span lines.
        this.isInString = this.isEscaped = false;
        if (this.depth === 0) finish(at, at + 1, this.line);
        this.line++;
      } else if (this.isInString) {
        this.isInString = this.isEscaped || byte !== QUOTE;
        this.isEscaped = !this.isEscaped && byte === BACKSLASH;
      } else if (byte === QUOTE) {
        this.isInString = true;
      } else if (this.depth === 0 && this.passSeparator(byte)) {
        finish(at, at + 1, this.line);
      } else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
        if (this.depth++ === 0) this.startLine = this.line;
      } else if ((byte === CLOSE_BRACE || byte === CLOSE_BRACKET) && this.depth > 0) {
        if (--this.depth === 0) finish(at + 1, at + 1, this.startLine);
      }
    }
    this.hold(chunk.subarray(from));
    return records;
  }

  private passSeparator(byte: number): boolean {
    if (byte !== (this.isInArray ? CLOSE_BRACKET : OPEN_BRACKET)) return byte === COMMA;
    this.isInArray = !this.isInArray;
    return true;
  }

  private hold(piece: Uint8Array): void {
    if (piece.length > 0) this.pending.push(piece);
    this.pendingLength += piece.length;
    if (this.pendingLength > LONGEST_RECORD)
      throw new Error(`The record at line ${this.startLine} is longer than 256 MiB.`);
  }

  private take(end: Uint8Array): Uint8Array {
    if (this.pending.length === 0) return end;
    const bytes = new Uint8Array(this.pendingLength + end.length);
    let at = 0;
    for (const piece of [...this.pending, end]) {
      bytes.set(piece, at);
      at += piece.length;
    }
    [this.pending, this.pendingLength] = [[], 0];
    return bytes;
  }
}

/** Firehose, for one, writes objects end to end on one line. */
function objectsIn(line: string | undefined): (string | undefined)[] {
  if (line === undefined || !/^\s*\{/.test(line) || !/\}\s*\{/.test(line)) return [line];
  const splitter = new RecordSplitter('document');
  const records = [...splitter.split(encodeUtf8(line)), ...splitter.end()];
  return records.length < 2 || splitter.unfinished() ? [line] : records.map(({ text }) => text);
}

/** Undefined if it is too soon to tell. */
function formOf(opening: Uint8Array): 'lines' | 'document' | undefined {
  // A chunk may end inside the byte order mark.
  const text = new TextDecoder().decode(opening, { stream: true }).trimStart();
  if (/^(\[[^\S\n]*[{\]\n]|\{[^\S\n]*\n)/.test(text)) return 'document';
  return /^([[{]\s*)?$/.test(text) && opening.length < LONGEST_OPENING ? undefined : 'lines';
}

function onOneLine(text: string): string {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '')
    .join(' ');
}
