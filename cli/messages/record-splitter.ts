import { LONGEST_RECORD } from './lines.js';

export interface JsonRecord {
  /** Where it starts. */
  readonly line: number;
  /** On one line. */
  readonly text: string;
}

/**
 * Cuts lines into JSON texts, without parsing them. A file is JSON Lines, where a bad line spoils
 * only itself, unless it opens with an array or with an object that is spread over lines.
 */
export class RecordSplitter {
  private form: 'lines' | 'document' | undefined;
  private isInArray = false;
  private depth = 0;
  private startLine = 0;
  private text = '';

  *split(line: number, text: string): Generator<JsonRecord> {
    if (text.trim() === '') return;
    this.form ??= /^\s*(\[\s*([{\]]|$)|\{\s*$)/.test(text) ? 'document' : 'lines';
    if (this.form === 'lines') yield { line, text };
    else yield* this.splitDocument(line, text.trim());
  }

  /** What the end of the input cuts short, if anything. */
  unfinished(): { line: number; what: string } | undefined {
    if (this.text !== '') return { line: this.startLine, what: 'this record' };
    return this.isInArray ? { line: this.startLine, what: 'the array' } : undefined;
  }

  private *splitDocument(line: number, text: string): Generator<JsonRecord> {
    let from = 0;
    for (let at = 0; at < text.length; at++) {
      const character = text.charAt(at);
      if (this.depth === 0 && this.isSeparator(character)) {
        yield* this.finish(line, text.slice(from, at));
        from = at + 1;
      } else if (character === '"') {
        // A JSON string cannot span lines.
        for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === '\\') at++;
      } else if (character === '{' || character === '[') {
        this.depth++;
      } else if ((character === '}' || character === ']') && this.depth > 0 && --this.depth === 0) {
        yield* this.finish(line, text.slice(from, at + 1));
        from = at + 1;
      }
    }
    if (this.depth === 0) yield* this.finish(line, text.slice(from));
    else this.append(line, text.slice(from));
  }

  private isSeparator(character: string): boolean {
    if (character !== (this.isInArray ? ']' : '[')) return character === ',';
    this.isInArray = !this.isInArray;
    return true;
  }

  private append(line: number, piece: string): void {
    if (this.text === '') this.startLine = line;
    this.text += this.text === '' ? piece.trim() : ` ${piece}`;
    if (this.text.length > LONGEST_RECORD) {
      throw new Error(`The record at line ${this.startLine} is longer than 256 MiB.`);
    }
  }

  private *finish(line: number, piece: string): Generator<JsonRecord> {
    this.append(line, piece);
    const { text } = this;
    this.text = '';
    if (text !== '') yield { line: this.startLine, text };
  }
}
