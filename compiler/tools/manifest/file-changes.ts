/** What each rule gains and loses between two versions of a file. */
import { canonicalText } from '../../analyse.js';
import { changeOf, type Change, type Receiver } from '../../analysis/review/change.js';
import type { Progress } from '../../analysis/review/inquiry.js';
import { solverForRules } from '../../analysis/review/review.js';
import { dependenceOf, doubtAbout } from '../../analysis/review/unknown-values.js';
import type { Found, Solver } from '../../analysis/solver.js';
import { printable } from '../../diagnostics/quote.js';
import { areEqual } from '../../option-rules.js';
import type { CompileOptions } from '../../options.js';
import type { FileRule, RuleFile } from './rule-file.js';

export interface RuleChange extends Omit<Change, 'kind'> {
  readonly kind: Change['kind'] | 'added' | 'removed';
  /** The new one, unless it is gone. */
  readonly rule?: FileRule;
  /** In an order: the rule that used to get the gained message, and the one that now gets the lost one. */
  readonly from?: string;
  readonly to?: string;
}

/** A rule, with those that get a message before it. */
export function receiverAt({ filters, isOrdered }: RuleFile, at: number): Receiver {
  const earlier = isOrdered ? filters.slice(0, at).map(({ analysis }) => analysis) : [];
  return { analysis: (filters[at] as FileRule).analysis, earlier };
}

/** For each rule, the solver for the messages of its service, or else for those of `options`. */
export function solversOf(options: CompileOptions): (rule: FileRule) => Solver {
  const known = new Map<CompileOptions, Solver>();
  return ({ channel }) => {
    const own = channel?.options ?? options;
    if (!known.has(own)) known.set(own, solverForRules(own));
    return known.get(own) as Solver;
  };
}

export function haveOneSchema(before: RuleFile, after: RuleFile): boolean {
  return areEqual(before.options.schema, after.options.schema);
}

/** Takes what `forReview` gives. Throws if the files' rules do not read the same messages. */
export function changesBetween(
  before: RuleFile,
  after: RuleFile,
  progress: Progress,
): RuleChange[] {
  const solverOf = solversFor(before, after);
  const exampleOf = (file: RuleFile, at: number): Found | undefined => {
    const { analysis, earlier } = receiverAt(file, at);
    const answer = solverOf(file.filters[at] as FileRule).find([analysis], earlier);
    return answer.verdict === 'found' ? answer : undefined;
  };
  const left = new Map(before.filters.map(({ name }, at) => [name, at]));
  const kept = after.filters.map((rule, at): RuleChange => {
    progress(at, after.filters.length);
    const was = left.get(rule.name);
    left.delete(rule.name);
    if (was === undefined) return { rule, kind: 'added', gained: exampleOf(after, at) };
    return deployedChange(before.filters[was] as FileRule, rule, () =>
      changeOf(receiverAt(before, was), receiverAt(after, at), solverOf(rule)),
    );
  });
  const removed = Array.from(left.values(), (at): RuleChange => {
    return { rule: before.filters[at], kind: 'removed', lost: exampleOf(before, at) };
  });
  const winnerIn = (
    { filters, isOrdered }: RuleFile,
    example: Found | undefined,
  ): string | undefined =>
    isOrdered && example
      ? filters.find((rule) => solverOf(rule).matches(rule.analysis, example.message))?.name
      : undefined;
  const undecided = new Set([before, after].flatMap((file) => file.undecided ?? []));
  const open = (before.undecided ?? [])
    .filter((name) => after.undecided?.includes(name))
    .map((name): RuleChange => ({
      kind: 'unknown',
      reason: `both files leave ${printable(name)} open`,
    }));
  return [...kept, ...removed, ...open].map((change): RuleChange => {
    const { rule, gained, lost } = change;
    if (rule && undecided.has(rule.name))
      return { rule, kind: 'unknown', reason: 'one file leaves it open' };
    return { ...change, from: winnerIn(before, gained), to: winnerIn(after, lost) };
  });
}

function solversFor(before: RuleFile, after: RuleFile): (rule: FileRule) => Solver {
  const [was, is] = [before, after].map(({ options }) => [
    options.layout ?? 'rhea',
    options.coerce ?? {},
  ]);
  const areDeployed = [before, after].every(({ filters }) => filters.every((each) => each.channel));
  if (!areDeployed && !areEqual(was, is))
    throw new Error(
      'The files differ in their layout or coerce, so their rules do not read the same messages.',
    );
  // Messages that fit only one of two schemas may still arrive.
  const schema = haveOneSchema(before, after) ? after.options.schema : undefined;
  return solversOf({ ...after.options, schema });
}

/** A rule on another bus or topic gets other messages, and an edit beside an unknown value may do anything. */
function deployedChange(before: FileRule, rule: FileRule, compare: () => Change): RuleChange {
  const hasMoved = before.channel?.service !== rule.channel?.service || before.topic !== rule.topic;
  if (before.channel && rule.channel && hasMoved) {
    const { noun, service } = before.channel;
    const place = before.parts ? `${service} on` : `the ${noun}`;
    return {
      rule,
      kind: 'different',
      reason: `it has moved from ${place} ${printable(before.topic ?? '')}`.trim(),
    };
  }
  const change = compare();
  const isEdited = canonicalText(before.analysis) !== canonicalText(rule.analysis);
  const reason = isEdited
    ? (change.kind === 'same' ? doubtAbout : dependenceOf)([before, rule])
    : undefined;
  return reason === undefined ? { rule, ...change } : { rule, ...change, kind: 'unknown', reason };
}
