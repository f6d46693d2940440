/** Which rules each message reaches. */
import type { FileRule, RuleFile } from '../../../compiler/exports/for-rule-files.js';
import {
  expectationOf,
  judgeOf,
  onRecords,
  verdictsOn,
  type Judge,
  type Verdicts,
} from '../../../compiler/exports/for-tools.js';
import type { RuleSource, Trial } from '../../state/state.js';
import type { Verdict } from '../../state/verdicts.js';
import { entriesIn, type Entry } from '../trial/entries.js';
import { FOR_ENCODED, layoutAdviceFor, type LayoutAdvice } from '../trial/layout-advice.js';
import { listingOf, marksOf, type Listing, type Marks } from '../trial/listing.js';
import { placeOf, type RulePlace } from './places.js';
import { runnableRules } from './runnable.js';
import { trialFor } from './trials.js';

export interface DeliveriesRequest extends RuleSource {
  readonly messages: string;
  readonly chosen: number;
  /** Lists only the messages with this verdict, or those of the rule with this index. */
  readonly only: Verdict | number | undefined;
}

interface Totals extends Marks {
  readonly isOrdered: boolean;
  readonly rules: readonly (RulePlace & { readonly count: number })[];
  readonly advice: LayoutAdvice | undefined;
}

export interface Deliveries extends Totals, Listing {
  /** The chosen message, with the rules that decide its fate. */
  readonly trial: Trial | undefined;
}

interface RuleJudge extends Judge {
  readonly rule: FileRule;
}

interface SetRun {
  readonly file: RuleFile;
  readonly text: string;
  readonly judges: readonly RuleJudge[];
  readonly entries: readonly Entry[];
  readonly fates: readonly Verdicts<RuleJudge>[];
  readonly verdicts: readonly Verdict[];
  readonly totals: Totals;
}

/** So many rules still make a filter that somebody can read. */
const MOST_TRIED = 100;

let last: SetRun | undefined;

/** Undefined if the rules have an error. */
export function deliveries(
  request: DeliveriesRequest,
  progress: (fraction: number) => void,
): Deliveries | undefined {
  const { messages, chosen, only } = request;
  const file = runnableRules(request);
  if (file === undefined) return undefined;
  const run = (last =
    last?.file === file && last.text === messages ? last : runOf(file, messages, progress));
  const wanted = typeof only === 'number' ? file.filters[only] : undefined;
  const isWanted = (index: number): boolean =>
    run.verdicts[index] === only ||
    run.fates[index]?.matching.some(({ rule }) => rule === wanted) === true;
  const listing = listingOf(run, chosen, isWanted, (index) => summaryOf(run, index));
  return { ...run.totals, ...listing, trial: listing.chosen && trialOf(run, listing.chosen.index) };
}

function runOf(file: RuleFile, text: string, progress: (fraction: number) => void): SetRun {
  const { filters, scope, isOrdered = false } = file;
  const ofRecords = filters.map(({ source, analysis }) => onRecords(source, analysis));
  const readsBytes = scope.layout.decoded !== undefined;
  const { entries, hasEncoded } = entriesIn(text, readsBytes, ...expectationOf(ofRecords).layouts);
  const judges = filters.flatMap((rule, at) =>
    Array.from(new Set([ofRecords[at] ?? rule.analysis, rule.analysis]), (each) => ({
      ...judgeOf(each),
      rule,
    })),
  );
  const fates = entries.map((entry, at) => {
    progress(at / entries.length);
    return verdictsOn(entry, entry.message === undefined ? [] : judges, isOrdered);
  });
  const verdicts = fates.map((fate, at) => verdictOf(fate, entries[at] as Entry));
  const counts = new Map<FileRule, number>();
  for (const { matching } of fates)
    for (const { rule } of matching) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  const totals = {
    ...marksOf({ entries, verdicts }),
    isOrdered,
    rules: filters.map((rule) => ({ ...placeOf(rule), count: counts.get(rule) ?? 0 })),
    advice: hasEncoded && !readsBytes ? FOR_ENCODED : layoutAdviceFor(ofRecords, entries),
  };
  return { file, text, judges, entries, fates, verdicts, totals };
}

function verdictOf(
  { matching, failing, isDamaged }: Verdicts<RuleJudge>,
  { message, problem }: Entry,
): Verdict {
  if (matching.length > 0) return 'match';
  if (message === undefined || (isDamaged && problem)) return 'bad';
  return failing.length > 0 || isDamaged ? 'failed' : 'miss';
}

function summaryOf({ entries, fates, verdicts }: SetRun, index: number): string {
  const { text, problem = '' } = entries[index] as Entry;
  if (verdicts[index] === 'bad') return problem;
  const { matching, failing } = fates[index] as Verdicts<RuleJudge>;
  const names = (judges: readonly RuleJudge[]): string =>
    judges.map(({ rule }) => rule.name).join(', ');
  const failures = failing.length > 0 ? ` (${names(failing)} failed)` : '';
  return `${names(matching) || 'no rule'}${failures} ← ${text}`;
}

function trialOf(
  { file, judges, entries, fates, verdicts }: SetRun,
  index: number,
): Trial | undefined {
  const { text, layout } = entries[index] as Entry;
  const { matching, failing } = fates[index] as Verdicts<RuleJudge>;
  const asked = judges.filter((judge) => judge.layout === layout);
  const deciding = [matching, failing, asked].find(({ length }) => length > 0) ?? [];
  const rules = deciding.slice(0, MOST_TRIED).map(({ rule }) => rule);
  if (rules[0] === undefined || verdicts[index] === 'bad') return undefined;
  return trialFor(
    rules,
    deciding === matching ? 'all' : 'any',
    rules[0].channel?.options ?? file.options,
    text,
  );
}
