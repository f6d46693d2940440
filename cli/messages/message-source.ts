import { createReadStream } from 'node:fs';
import { printable } from '../../compiler/diagnostics/quote.js';
import { parseJson } from './json.js';
import { type Chunks, readLines } from './lines.js';
import { type Expectation, type JsonObject, layoutClash, toMessage } from './record-shape.js';
import { type JsonRecord, RecordSplitter } from './record-splitter.js';

export interface ReadMessage extends JsonRecord {
  readonly message: JsonObject;
}

/** Messages from JSON. A bad record is reported by its line and skipped. */
export class MessageSource {
  hadBadRecords = false;
  /** Once a record has shown the layout to be right, an odd one is only odd. */
  private isLayoutProven = false;
  private suspicion: { line: number; problem: string } | undefined;

  private constructor(
    readonly name: string,
    private readonly chunks: Chunks,
    private readonly expectation: Expectation,
  ) {}

  /** Without a file, or with `-`, it reads standard input. */
  static open(file: string | undefined, expectation: Expectation): MessageSource {
    return file === undefined || file === '-'
      ? new MessageSource('standard input', process.stdin, expectation)
      : new MessageSource(file, createReadStream(file), expectation);
  }

  static ofText(text: string, expectation: Expectation): MessageSource {
    return new MessageSource('the argument', [Buffer.from(text)], expectation);
  }

  async *batches(): AsyncGenerator<ReadMessage[]> {
    const splitter = new RecordSplitter();
    for await (const lines of readLines(this.chunks)) {
      const batch: ReadMessage[] = [];
      for (const { number, text } of lines) {
        if (text === undefined) this.report(number, 'this is not UTF-8. Save the file as UTF-8.');
        for (const record of splitter.split(number, text ?? '')) {
          const object = this.parse(record);
          if (object) batch.push({ ...record, message: this.messageOf(object, record.line) });
        }
      }
      yield batch;
    }
    if (this.suspicion && !this.isLayoutProven)
      this.report(this.suspicion.line, this.suspicion.problem);
    const rest = splitter.unfinished();
    if (rest) this.report(rest.line, `the input ends inside ${rest.what}.`);
  }

  private parse({ line, text }: JsonRecord): JsonObject | undefined {
    try {
      const value = parseJson(text);
      if (typeof value === 'object' && value !== null && !Array.isArray(value))
        return value as JsonObject;
      this.report(line, 'a message must be a JSON object.');
    } catch (error) {
      this.report(line, `this is not JSON: ${printable((error as Error).message)}`);
    }
    return undefined;
  }

  private messageOf(object: JsonObject, line: number): JsonObject {
    const clash = this.isLayoutProven ? undefined : layoutClash(object, this.expectation);
    if (clash?.isCertain) throw new Error(`${this.name}, line ${line}: ${clash.problem}`);
    if (clash) this.suspicion ??= { line, problem: clash.problem };
    this.isLayoutProven ||= Object.hasOwn(object, 'application_properties');
    return toMessage(object, this.expectation);
  }

  private report(line: number, problem: string): void {
    this.hadBadRecords = true;
    console.error(`filtc: ${this.name}, line ${line}: ${problem}`);
  }
}
