/** Why one message has its verdict. */
import {
  JsonSpans,
  type ClauseTree,
  type Explanation,
  type Span,
} from '../../../compiler/exports/for-tools.js';
import { resultOf, type Result, type Verdict } from '../../state/verdicts.js';
import type { Entry } from './entries.js';
import { inPageWords } from './page-words.js';
import type { Reading } from './reading.js';
import type { Run } from './run.js';

export interface Step {
  /** A clause, or AND, OR or NOT. */
  readonly text: string;
  readonly result: Result;
  /** How many of those lie above it. */
  readonly depth: number;
  /** Of a clause. Its span is in the editor's text. */
  readonly reason?: string;
  readonly span?: Span;
}

export interface Account {
  readonly index: number;
  readonly line: number;
  readonly column: number | undefined;
  readonly verdict: Verdict;
  readonly sentence: string;
  /** The filter's tree, from the top down. */
  readonly steps: readonly Step[];
}

export function accountOf(run: Run, index: number): Account {
  const [entry, verdict] = [run.entries[index] as Entry, run.verdicts[index] as Verdict];
  const explanation = run.examinerAt(index)?.explain(entry.message);
  return {
    index,
    line: entry.line,
    column: entry.column,
    verdict,
    sentence: explanation ? sentenceFor(explanation) : (entry.problem ?? UNTESTED),
    steps: explanation ? stepsOf(explanation.tree, 0, placerFor(run.reading)) : [],
  };
}

const UNTESTED = 'It is tested once the filter and its options have no errors.';

const OPENINGS: Readonly<Record<Result, string>> = {
  match: 'It matches',
  miss: 'It does not match',
  unknown: 'The filter is unknown, which is no match',
  failed: 'The filter fails on it, which is no match',
};

const MOST_REASONS = 3;

function sentenceFor({ tree, failures }: Explanation): string {
  const all =
    failures.length > 0
      ? failures.map(({ message }) => message)
      : decidingClauses(tree).map(({ reason }) => reason);
  const reasons = [...new Set(all)].filter((reason) => reason !== '');
  const opening = OPENINGS[resultOf(tree.result, tree.failed)];
  if (reasons.length === 0) return `${opening}, whatever the message holds.`;
  const shown = reasons.slice(0, MOST_REASONS);
  if (reasons.length > MOST_REASONS) shown.push(`${reasons.length - MOST_REASONS} more`);
  return `${opening}, because ${new Intl.ListFormat('en').format(shown.map(inPageWords))}.`;
}

/** Those that give the whole its result. */
function decidingClauses(tree: ClauseTree): Extract<ClauseTree, { kind: 'clause' }>[] {
  if (tree.kind === 'clause') return [tree];
  return tree.children
    .filter(({ result }) => tree.kind === 'not' || result === tree.result)
    .flatMap(decidingClauses);
}

type Placer = (tree: ClauseTree) => Span;

function placerFor({ pathOf, setup }: Reading): Placer {
  if (pathOf === undefined) return ({ span }) => span;
  const spans = new JsonSpans(setup.filter);
  return ({ path = [], span }) =>
    spans.spanOf(pathOf(path), span.end > span.start ? span : undefined);
}

function stepsOf(tree: ClauseTree, depth: number, place: Placer): Step[] {
  const result = resultOf(tree.result, tree.failed);
  if (tree.kind === 'clause')
    return [
      { text: tree.text, result, depth, reason: inPageWords(tree.reason), span: place(tree) },
    ];
  const inner = tree.children.flatMap((child) => stepsOf(child, depth + 1, place));
  return [{ text: tree.kind.toUpperCase(), result, depth }, ...inner];
}

/** The spelling of such a value already shows its kind. */
const KIND = /^the (string|number|boolean) /;

/** The values that decide a message's verdict, which tell it from the others better than its start does. */
export function summaryOf(run: Run, index: number): string {
  const entry = run.entries[index] as Entry;
  const tree = run.examinerAt(index)?.explain(entry.message).tree;
  const values = tree ? decidingClauses(tree).flatMap((clause) => clause.values) : [];
  const told = values.map(({ name, description }) => `${name}: ${description.replace(KIND, '')}`);
  return [...new Set(told)].join(', ') || (tree ? entry.text : (entry.problem ?? entry.text));
}
