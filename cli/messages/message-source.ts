import { createReadStream } from 'node:fs';
import { printable } from '../../compiler/diagnostics/quote.js';
import { isJsonObject, type JsonObject, parseJson } from '../../compiler/tools/messages/json.js';
import { MisplacedProperties } from '../../compiler/tools/messages/misplaced-properties.js';
import {
  type Expectation,
  layoutClash,
  type Misfit,
  toMessage,
} from '../../compiler/tools/messages/record-shape.js';
import { type JsonRecord, RecordSplitter } from '../../compiler/tools/messages/record-splitter.js';
import { asUtf8, type Chunks } from './utf8.js';

export interface ReadMessage extends JsonRecord {
  readonly text: string;
  /** For the layout json, the text again. */
  readonly message: JsonObject | string;
}

/** Messages from JSON. A bad record is reported by its line and skipped. */
export class MessageSource {
  hadBadRecords = false;
  /** Once a record has shown the layout to be right, an odd one is only odd. */
  private isLayoutProven = false;
  private suspicion: { line: number; problem: string } | undefined;
  private readonly misplaced: MisplacedProperties;

  private constructor(
    readonly name: string,
    private readonly chunks: Chunks,
    private readonly expectation: Expectation,
  ) {
    this.misplaced = new MisplacedProperties(expectation);
  }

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
    for await (const chunk of asUtf8(this.chunks)) yield this.read(splitter.split(chunk));
    yield this.read(splitter.end());
    const { finding } = this.misplaced;
    if (this.suspicion && !this.isLayoutProven)
      this.report(this.suspicion.line, this.suspicion.problem);
    else if (finding) this.tell(finding.line, advised(finding));
    const rest = splitter.unfinished();
    if (rest) this.report(rest.line, `the input ends inside ${rest.what}.`);
  }

  private read(records: readonly JsonRecord[]): ReadMessage[] {
    const batch: ReadMessage[] = [];
    for (const { line, text } of records) {
      if (text === undefined) {
        this.report(line, 'this is not UTF-8. Save the file as UTF-8.');
        continue;
      }
      const message = this.messageIn(text, line);
      if (message) batch.push({ line, text, message });
    }
    return batch;
  }

  /** For a record in which a filter has met damage. */
  reportDamage({ text, line }: ReadMessage): void {
    this.parse(text, line);
  }

  private messageIn(text: string, line: number): ReadMessage['message'] | undefined {
    const isUnparsed = this.expectation.layout === 'json';
    // Its two ends show most bad records, even to a filter that stops before the damage.
    if (isUnparsed && text.trimStart().startsWith('{') && text.trimEnd().endsWith('}')) {
      this.misplaced.note(text, line);
      return text;
    }
    const object = this.parse(text, line);
    return object && this.messageOf(object, line);
  }

  private parse(text: string, line: number): JsonObject | undefined {
    try {
      const value = parseJson(text);
      if (isJsonObject(value)) return value;
      this.report(line, 'a message must be a JSON object.');
    } catch (error) {
      this.report(line, `this is not JSON: ${printable((error as Error).message)}`);
    }
    return undefined;
  }

  private messageOf(object: JsonObject, line: number): JsonObject | undefined {
    const clash = this.isLayoutProven ? undefined : layoutClash(object, this.expectation);
    if (clash?.isCertain) throw new Error(`${this.name}, line ${line}: ${advised(clash)}`);
    if (clash) this.suspicion ??= { line, problem: advised(clash) };
    this.isLayoutProven ||= Object.hasOwn(object, 'application_properties');
    try {
      const message = toMessage(object, this.expectation);
      this.misplaced.note(message, line);
      return message;
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
      this.report(line, error.message);
      return undefined;
    }
  }

  private report(line: number, problem: string): void {
    this.hadBadRecords = true;
    this.tell(line, problem);
  }

  private tell(line: number, problem: string): void {
    console.error(`filtc: ${this.name}, line ${line}: ${problem}`);
  }
}

function advised({ problem, advice }: Misfit): string {
  return `${problem} ${advice}`;
}
