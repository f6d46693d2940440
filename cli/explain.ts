import {
  BACKENDS,
  expectationOf,
  explainerOf,
  printable,
  type Explanation,
} from '../compiler/exports/for-tools.js';
import { clauseLines, wordFor } from './clause-lines.js';
import { EXIT } from './terminal/exit.js';
import { inputOfText, inputsOf } from './messages/inputs.js';
import { MessageSource } from './messages/message-source.js';
import { Records } from './messages/records.js';
import { write } from './terminal/output.js';
import { readSubject, type SubjectFlags } from './subject.js';

interface Flags extends SubjectFlags {
  readonly json?: boolean;
}

export async function run(
  subject: string,
  messages: string | undefined,
  flags: Flags,
): Promise<number> {
  const isText = messages !== undefined && /^\s*(\[\s*)?\{/.test(messages);
  const records = new Records(
    isText ? [inputOfText(messages)] : inputsOf(messages === undefined ? [] : [messages]),
  );
  const { filters, showsNames } = await readSubject(subject, flags, records);
  const expectation = expectationOf(filters.map(({ analysis }) => analysis));
  const explainers = filters.map(({ name, analysis }) => ({
    filter: showsNames ? name : undefined,
    layout: analysis.scope.layout,
    explain: explainerOf(analysis, BACKENDS.auto),
  }));
  const source = new MessageSource(records, expectation);
  let count = 0;
  for await (const batch of source.batches()) {
    for (const { record, message, layout } of batch) {
      for (const { filter, explain } of explainers.filter((each) => each.layout === layout)) {
        const report = { line: record.line, filter, ...explain(message) };
        await write(`${flags.json ? JSON.stringify(report) : describe(report)}\n`);
      }
      count++;
    }
  }
  if (source.hadBadRecords) return EXIT.trouble;
  if (count === 0) throw new Error(`${source.name} holds no messages.`);
  return EXIT.success;
}

interface Report extends Explanation {
  readonly line: number;
  readonly filter: string | undefined;
}

function describe({ line, filter, result, failures, clauses }: Report): string {
  const place = filter === undefined ? `line ${line}` : `line ${line}, ${printable(filter)}`;
  const word = wordFor({ result, failed: failures.length > 0 });
  const rows = clauses.flatMap(clauseLines).map((row) => `  ${row}`);
  return [`${place}: ${result === true ? 'match' : `no match (${word})`}`, ...rows].join('\n');
}
