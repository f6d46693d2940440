import { RecordSplitter, type JsonRecord } from '../../compiler/exports/for-tools.js';
import { describeError } from '../terminal/exit.js';
import type { Input } from './inputs.js';

export interface Batch {
  readonly input: Input;
  readonly records: readonly JsonRecord[];
  /** What went wrong with the input after them, as a whole line. */
  readonly trouble?: string;
}

/** The records of some inputs, one after the other, as they arrive. */
export class Records {
  private readonly rest: AsyncGenerator<Batch>;
  private readonly ahead: Batch[] = [];

  constructor(readonly inputs: readonly Input[]) {
    this.rest = this.split();
  }

  /** The next that arrive, or none at the end. They are still to come from `batches`. */
  async peek(): Promise<readonly JsonRecord[]> {
    for (let next; !(next = await this.rest.next()).done;) {
      this.ahead.push(next.value);
      if (next.value.records.length > 0) return next.value.records;
    }
    return [];
  }

  async *batches(): AsyncGenerator<Batch> {
    yield* this.ahead.splice(0);
    yield* this.rest;
  }

  private async *split(): AsyncGenerator<Batch> {
    for (const input of this.inputs) {
      const splitter = new RecordSplitter();
      try {
        for await (const chunk of input.read()) yield { input, records: splitter.split(chunk) };
        yield { input, records: splitter.end() };
      } catch (error) {
        const isOfGzip = (error as NodeJS.ErrnoException).code?.startsWith('Z_');
        if (this.inputs.length === 1 && !isOfGzip) throw error;
        const trouble = isOfGzip
          ? `filtc: ${input.name}: the gzip data is damaged or cut short.`
          : describeError(Object.assign(error as Error, { path: input.name }));
        yield { input, records: isOfGzip ? splitter.end() : [], trouble };
      }
    }
  }
}
