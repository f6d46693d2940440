import { isUtf8 } from 'node:buffer';
import {
  layoutClash,
  MisplacedProperties,
  readAmong,
  standsAsItIs,
  type Expectation,
  type JsonObject,
  type JsonRecord,
  type MessageLayout,
  type Misfit,
  type RecordMessage,
} from '../../compiler/exports/for-tools.js';
import { tell } from '../terminal/output.js';
import type { Input } from './inputs.js';
import type { Records } from './records.js';

export interface ReadMessage {
  readonly input: Input;
  readonly record: JsonRecord;
  readonly message: RecordMessage;
  /** Only the filters for this layout see it. */
  readonly layout: MessageLayout;
}

/** Messages from JSON. A bad record is reported by its line and skipped. */
export class MessageSource {
  hadBadRecords = false;
  /** Whether it has said that the records do not fit the layout. */
  hasAdvised = false;
  /** Once a record has shown the layout to be right, an odd one is only odd. */
  private isLayoutProven = false;
  private suspicion: string | undefined;
  private misplacement: string | undefined;
  private readonly misplaced: MisplacedProperties;

  constructor(
    private readonly records: Records,
    private readonly expectation: Expectation,
  ) {
    this.misplaced = new MisplacedProperties(expectation);
  }

  get name(): string {
    return this.records.inputs.map(({ name }) => name).join(', ');
  }

  async *batches(): AsyncGenerator<ReadMessage[]> {
    for await (const { input, records, trouble } of this.records.batches()) {
      yield this.read(input, records);
      if (trouble) this.report(trouble);
    }
    const suspicion = this.isLayoutProven ? undefined : this.suspicion;
    const misplacement = this.misplaced.finding && this.misplacement;
    if (suspicion) this.report(suspicion);
    else if (misplacement) tell(misplacement);
    this.hasAdvised = Boolean(suspicion ?? misplacement);
  }

  /** Its line, and its file if there are several. */
  placeOf({ input, record }: ReadMessage): string {
    return `line ${record.line}${this.records.inputs.length > 1 ? ` of ${input.name}` : ''}`;
  }

  /** For a record in which a filter has met damage. */
  reportDamage({ input, record }: ReadMessage): void {
    this.messageIn(input, record);
  }

  private read(input: Input, records: readonly JsonRecord[]): ReadMessage[] {
    const { misplaced } = this;
    const { layout, layouts } = this.expectation;

    const batch: ReadMessage[] = [];
    for (const record of records) {
      const { line, bytes } = record;
      const read =
        bytes && standsAsItIs(record, layouts) && isUtf8(bytes)
          ? { input, record, message: bytes, layout }
          : this.messageIn(input, record);
      if (read === undefined) continue;
      if (layouts.length === 1) misplaced.note(read.message, line);
      if (misplaced.finding)
        this.misplacement ??= `filtc: ${advised(input, line, misplaced.finding)}`;
      batch.push(read);
    }
    return batch;
  }

  private messageIn(input: Input, record: JsonRecord): ReadMessage | undefined {
    const { object, message, problem, layout } = readAmong(record, this.expectation.layouts);
    if (object && !this.isLayoutProven) this.checkLayout(object, input, record.line);
    if (problem !== undefined) this.report(`filtc: ${input.name}, line ${record.line}: ${problem}`);
    return message === undefined ? undefined : { input, record, message, layout };
  }

  private checkLayout(object: JsonObject, input: Input, line: number): void {
    const clash = layoutClash(object, this.expectation);
    if (clash?.isCertain) throw new Error(advised(input, line, clash));
    if (clash) this.suspicion ??= `filtc: ${advised(input, line, clash)}`;
    this.isLayoutProven = Object.hasOwn(object, 'application_properties');
  }

  private report(trouble: string): void {
    this.hadBadRecords = true;
    tell(trouble);
  }
}

function advised({ name }: Input, line: number, { problem, advice }: Misfit): string {
  return `${name}, line ${line}: ${problem} ${advice}`;
}
