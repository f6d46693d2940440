/**
 * Cuts UTF-8 into JSON texts as it arrives, without parsing them, and holds one at a time. It takes JSON Lines, arrays
 * and objects that are spread over lines, in any mix. A mistake spoils only its own record:
 *
 *     {"a": [1,      never closed, which shows only at the third line
 *     {"b": 2}       could be an item of that list, so it is read again once the first has been cut off
 *     {"c": 3}       cannot follow a `}`
 */
import { JsonScanner, isDamagedJson } from '../../../runtime/index.js';
import { utf8Text } from '../manifest/encoding.js';
import { LineEnds } from './line-ends.js';

export interface JsonRecord {
  /** Where it starts. */
  readonly line: number;
  /** On one line. Undefined if its bytes are not UTF-8. */
  readonly text: string | undefined;
  /** Only if it is never closed: the last line that it has swallowed. */
  readonly lastLine?: number;
  /** Only for a line that is one object, whose strings and brackets all close. */
  readonly bytes?: Uint8Array;
  /** It then has no text, and stands for the records that are missing. */
  readonly isCutArray?: boolean;
}

/** Most records are such, and need never be decoded. */
class WholeLine implements JsonRecord {
  constructor(
    readonly line: number,
    readonly bytes: Uint8Array,
  ) {}

  get text(): string | undefined {
    return utf8Text(this.bytes);
  }
}

const LONGEST_RECORD = 256 * 1024 * 1024;

/** A longer line, unless it is one record, is read before it has ended. */
const LONG_LINE = 65_536;

const [NEWLINE, RETURN, SPACE, QUOTE, COMMA, COLON, BACKSLASH] = [
  0x0a, 0x0d, 0x20, 0x22, 0x2c, 0x3a, 0x5c,
];
const [OPEN_BRACKET, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE] = [0x5b, 0x5d, 0x7b, 0x7d];

/** Outside an array, any other line is a bad record, whatever brackets it has. */
const STARTS_RECORDS = /^\s*([{,\]]|\[\s*([{\]]|$))/;

export class RecordSplitter {
  private readonly records: JsonRecord[] = [];
  private readonly scanner = new JsonScanner();
  private readonly lineEnds = new LineEnds();

  private indent = 0;
  private isMidLine = false;
  private readonly lineSoFar = new Pieces();
  private readonly record = new Pieces();
  private start = { line: 1, indent: 0 };
  /** The first line in the open record that could be the start of another. */
  private rival: { offset: number; line: number } | undefined;
  /** How much may yet be read again. Past that, no rival is taken for an item, so the time stays linear. */
  private allowance = 0;
  /** Outside a record: whether the line has had text that is none, and then a bracket. */
  private junk: 'text' | 'all' | undefined;
  private depth = 0;
  private lastByte = 0;
  private isInString = false;
  private isEscaped = false;
  /** The line of its last record, if an array is open. */
  private openArray: number | undefined;

  constructor(private line = 1) {}

  split(chunk: Uint8Array): JsonRecord[] {
    this.allowance += 4 * chunk.length;
    this.feed(this.lineEnds.plain(chunk));
    if (this.lineSoFar.length + this.record.length > LONGEST_RECORD)
      throw new Error(
        `The record at line ${this.depth > 0 ? this.start.line : this.line} is longer than 256 MiB.`,
      );
    return this.records.splice(0);
  }

  end(): JsonRecord[] {
    this.feed(Uint8Array.of(NEWLINE));
    while (this.depth > 0) this.cutOff();
    if (this.openArray) this.records.push({ line: this.openArray, text: '', isCutArray: true });
    return this.records.splice(0);
  }

  private feed(bytes: Uint8Array): void {
    for (let from = 0, to; from < bytes.length; from = to) {
      to = bytes.indexOf(NEWLINE, from) + 1 || bytes.length;
      const piece = bytes.subarray(from, to);
      if (this.isMidLine) this.scan(piece);
      else if (bytes[to - 1] === NEWLINE) this.readLine(this.lineSoFar.take(piece));
      else this.holdLine(piece);
    }
  }

  private holdLine(piece: Uint8Array): void {
    const wasShort = this.lineSoFar.length <= LONG_LINE;
    this.lineSoFar.add(piece);
    if (!wasShort || this.lineSoFar.length <= LONG_LINE) return;
    const start = withoutMark(this.lineSoFar.take());
    if (this.isAtRest && start[indentOf(start)] !== OPEN_BRACKET) this.lineSoFar.add(start);
    else this.readLine(start);
  }

  private get isAtRest(): boolean {
    return this.depth === 0 && this.openArray === undefined;
  }

  private readLine(marked: Uint8Array): void {
    const bytes = withoutMark(marked);
    const indent = indentOf(bytes);
    while (this.depth > 0 && startsValue(bytes[indent]) && indent <= this.start.indent + 1) {
      const { lastByte } = this;
      const mayBeNested =
        lastByte === OPEN_BRACKET || lastByte === COLON || (lastByte === COMMA && this.depth > 1);
      this.rival ??= { offset: this.record.length, line: this.line };
      if (mayBeNested && this.allowance > 0) break;
      this.cutOff();
    }
    this.indent = indent;
    if (!this.isAtRest || bytes.at(-1) !== NEWLINE || !this.takeWhole(bytes)) this.scan(bytes);
  }

  /** The quick way, for a line that is one record or none. */
  private takeWhole(bytes: Uint8Array): boolean {
    const content = bytes.subarray(0, bytes[bytes.length - 2] === RETURN ? -2 : -1);
    if (this.isOneObject(content))
      return this.records.push(new WholeLine(this.line++, content)) > 0;
    const text = utf8Text(content);
    const trimmed = text?.trim() ?? '{}';
    // Firehose, for one, writes objects end to end on one line.
    const isOne = trimmed.startsWith('{') && trimmed.endsWith('}') && !/\}\s*\{/.test(trimmed);
    if (text === undefined || (!isOne && STARTS_RECORDS.test(trimmed))) return false;
    if (trimmed !== '') this.records.push({ line: this.line, text });
    this.line++;
    return true;
  }

  private isOneObject(bytes: Uint8Array): boolean {
    const isDamaged = isDamagedJson(this.scanner.open(bytes));
    this.scanner.close();
    return !isDamaged;
  }

  private scan(bytes: Uint8Array): void {
    let from = 0;
    const finish = (end: number, next: number, line: number): void => {
      const text = onOneLine(utf8Text(this.record.take(bytes.subarray(from, end))));
      if (text !== '') this.records.push({ line, text });
      if (text !== '' && this.openArray) this.openArray = line;
      [from, this.rival, this.junk] = [next, undefined, undefined];
    };
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      if (byte === NEWLINE) {
        // A JSON string cannot span lines.
        if (this.isInString) this.lastByte = QUOTE;
        this.isInString = this.isEscaped = false;
        if (this.depth === 0) finish(at, at + 1, this.line);
        this.line++;
      } else if (this.isInString) {
        this.isInString = this.isEscaped || byte !== QUOTE;
        this.isEscaped = !this.isEscaped && byte === BACKSLASH;
      } else if (byte > SPACE && this.junk !== 'all') {
        this.lastByte = byte;
        const opens = byte === OPEN_BRACE || byte === OPEN_BRACKET;
        if (this.depth === 0 && byte !== COMMA && (this.junk || !opens))
          this.junk = opens ? 'all' : 'text';
        if (this.junk === 'all') continue;
        if (byte === QUOTE) {
          this.isInString = true;
        } else if (this.depth === 0 && this.passSeparator(byte)) {
          finish(at, at + 1, this.line);
        } else if (opens) {
          if (this.depth++ === 0) this.start = { line: this.line, indent: this.indent };
        } else if ((byte === CLOSE_BRACE || byte === CLOSE_BRACKET) && this.depth > 0) {
          if (--this.depth === 0) finish(at + 1, at + 1, this.start.line);
        }
      }
    }
    this.record.add(bytes.subarray(from));
    this.isMidLine = bytes.at(-1) !== NEWLINE;
  }

  private passSeparator(byte: number): boolean {
    if (byte !== (this.openArray ? CLOSE_BRACKET : OPEN_BRACKET)) return byte === COMMA;
    this.openArray = this.openArray ? undefined : this.line;
    return true;
  }

  /** Gives up on the open record, and reads again what it has swallowed of others. */
  private cutOff(): void {
    const bytes = this.record.take();
    const { offset, line: next } = this.rival ?? { offset: bytes.length, line: this.line };
    const { line } = this.start;
    const text = utf8Text(bytes.subarray(0, offset));
    const lastLine = line + (text?.trimEnd().match(/\n/g)?.length ?? 0);
    this.records.push({ line, lastLine, text: onOneLine(text) });
    this.openArray &&= line;
    [this.depth, this.line, this.rival] = [0, next, undefined];
    this.allowance -= bytes.length - offset;
    this.feed(bytes.subarray(offset));
  }
}

class Pieces {
  length = 0;
  private readonly pieces: Uint8Array[] = [];

  add(piece: Uint8Array): void {
    if (piece.length > 0) this.pieces.push(piece);
    this.length += piece.length;
  }

  take(last: Uint8Array = new Uint8Array()): Uint8Array {
    if (this.length === 0) return last;
    const bytes = new Uint8Array(this.length + last.length);
    this.length = 0;
    let at = 0;
    for (const piece of [...this.pieces.splice(0), last]) {
      bytes.set(piece, at);
      at += piece.length;
    }
    return bytes;
  }
}

/** Files that were joined end to end have a byte order mark on later lines too. */
function withoutMark(line: Uint8Array): Uint8Array {
  return line[0] === 0xef && line[1] === 0xbb && line[2] === 0xbf ? line.subarray(3) : line;
}

/** A string does not count, as it is more likely a key. */
function startsValue(byte = 0): boolean {
  return /[{[\d]/.test(String.fromCharCode(byte));
}

function indentOf(line: Uint8Array): number {
  return (line[0] as number) > SPACE ? 0 : line.findIndex((byte) => byte > SPACE);
}

function onOneLine(text: string | undefined): string | undefined {
  return text
    ?.split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '')
    .join(' ');
}
