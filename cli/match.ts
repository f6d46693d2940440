import { expectationOf, UnseenFields } from '../compiler/exports/for-tools.js';
import type { Subscriptions } from '../compiler/exports/for-rule-files.js';
import { EXIT } from './terminal/exit.js';
import { Matcher, type NamedVerdicts } from './matcher.js';
import { inputsOf } from './messages/inputs.js';
import { MessageSource, type ReadMessage } from './messages/message-source.js';
import { Records } from './messages/records.js';
import { tell, write } from './terminal/output.js';
import { readSubject, type Subject, type SubjectFlags } from './subject.js';

interface Flags extends SubjectFlags {
  readonly count?: boolean;
  readonly invertMatch?: boolean;
  readonly quiet?: boolean;
}

const NEWLINE = Buffer.from('\n');

export async function run(argument: string, files: string[], flags: Flags): Promise<number> {
  const { count, invertMatch = false, quiet } = flags;
  const records = new Records(inputsOf(files));
  const subject = await readSubject(argument, flags, records);

  const analyses = subject.filters.map(({ analysis }) => analysis);
  const expectation = expectationOf(analyses);
  const source = new MessageSource(records, expectation);
  const matcher = new Matcher(subject, source);
  const unseen = new UnseenFields(
    analyses.filter(({ scope }) => scope.layout === analyses[0]?.scope.layout),
    expectation.layout,
  );
  const showsNames = subject.showsNames && !invertMatch;
  const subscriptions = showsNames && !count && !quiet ? await subscriptionsOf(subject) : undefined;
  let chosen = 0;
  for await (const batch of source.batches()) {
    const lines: Uint8Array[] = [];
    for (const each of batch) {
      const verdicts = matcher.verdictsOn(each);
      if (each.layout === expectation.layout) unseen.note(each.message);
      if (verdicts === undefined || (verdicts.matching.length === 0) !== invertMatch) continue;
      // The rest of the input may never come.
      if (quiet) process.exit(EXIT.success);
      chosen++;
      if (!count)
        lines.push(showsNames ? namedLineOf(each, verdicts, subscriptions) : lineOf(each), NEWLINE);
    }
    await write(Buffer.concat(lines));
  }
  if (count && !quiet) {
    const counts = showsNames
      ? matcher.counts.map(([name, matches]) => `${name}: ${matches}`)
      : [chosen];
    await write(counts.map((line) => `${line}\n`).join(''));
  }
  for (const summary of matcher.summaries) tell(summary);
  if (unseen.finding && !source.hasAdvised) tell(`filtc: ${unseen.finding}`);
  if (source.hadBadRecords) return EXIT.trouble;
  return chosen > 0 ? EXIT.success : EXIT.no;
}

/** Undefined unless the filters are rules of Service Bus. */
async function subscriptionsOf(subject: Subject): Promise<Subscriptions | undefined> {
  const { Subscriptions } = await import('../compiler/exports/for-rule-files.js');
  if (!Subscriptions.areIn(subject)) return undefined;
  const obstacle = Subscriptions.obstacleIn(subject);
  if (obstacle === undefined) return new Subscriptions(subject);
  tell(`filtc: ${obstacle}`);
  return undefined;
}

function lineOf({ record }: ReadMessage): Uint8Array {
  return record.bytes ?? Buffer.from(record.text as string);
}

function namedLineOf(
  { record, message }: ReadMessage,
  verdicts: NamedVerdicts,
  subscriptions: Subscriptions | undefined,
): Uint8Array {
  const text = record.text as string;
  const matching = verdicts.matching.map(({ name }) => name);
  const failing = verdicts.failing.map(({ name }) => name);
  const deliveries = subscriptions?.deliveriesOf({ message, text }, matching, failing);
  const more = deliveries ? `,"deliveries":[${deliveries.join(',')}]` : '';
  return Buffer.from(`{"filters":${JSON.stringify(matching)},"message":${text}${more}}`);
}
