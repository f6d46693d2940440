import { isDeepStrictEqual } from 'node:util';
import type { DefinedFilter, FileRule, RuleFile } from '../compiler/exports/for-rule-files.js';
import {
  canonicalText,
  changeOf,
  dependenceOf,
  doubtAbout,
  formatDiagnostic,
  printable,
  solverForRules,
  warningsOf,
  type Change,
  type Found,
  type Solver,
} from '../compiler/exports/for-tools.js';
import { definitionOf, refuseFilterFlags, type FilterFlags } from './filter-flags.js';
import { write } from './terminal/output.js';
import {
  formatted,
  reportingMistakes,
  type Note,
  type Report,
  type ReportFlags,
} from './report.js';
import {
  counted,
  exampleJson,
  exitCodeFor,
  kindsToFailOn,
  placeOf,
  readForReview,
  receiverAt,
  reportJson,
  solversOf,
  withProgress,
} from './rule-sets.js';
import { namesFile } from './subject.js';

interface Flags extends FilterFlags, ReportFlags {
  readonly all?: boolean;
  readonly failOn?: readonly string[];
}

interface RuleChange extends Omit<Change, 'kind'> {
  readonly kind: Change['kind'] | 'added' | 'removed';
  /** The new one, unless it is gone. Undefined for two filters. */
  readonly rule?: DefinedFilter;
  /** In an order: the rule that used to get the gained message, and the one that now gets the lost one. */
  readonly from?: string;
  readonly to?: string;
}

const KINDS = ['wider', 'narrower', 'different', 'added', 'removed', 'unknown'];

export function run(older: string, newer: string, flags: Flags): Promise<number> {
  return reportingMistakes(flags, () => diff(older, newer, flags));
}

async function diff(older: string, newer: string, flags: Flags): Promise<number> {
  const failing = kindsToFailOn(flags.failOn, KINDS);
  const files = flags.pattern ? [] : [older, newer].filter(namesFile);
  if (files.length === 1) throw new Error('Give two filters, or two files.');
  const changes =
    files.length > 0
      ? await diffFiles(older, newer, flags)
      : [await diffFilters(older, newer, flags)];
  const report = reportOf(changes, failing, flags.all || files.length === 0);
  await write(flags.json ? `${asJson(changes)}\n` : formatted([report], flags.format));
  return exitCodeFor(changes, failing);
}

async function diffFilters(older: string, newer: string, flags: Flags): Promise<RuleChange> {
  const [first, second] = [await definitionOf(older, flags), await definitionOf(newer, flags)];
  const solver = solverForRules({
    ...second.options,
    layout: second.options.layout ?? first.options.layout,
  });
  const [before, after] = [solver.read(first.definition), solver.read(second.definition)];
  for (const warning of [before, after].flatMap(warningsOf))
    console.error(formatDiagnostic(warning));
  return changeOf({ analysis: before, earlier: [] }, { analysis: after, earlier: [] }, solver);
}

async function diffFiles(older: string, newer: string, flags: Flags): Promise<RuleChange[]> {
  refuseFilterFlags(flags, 'the files');
  const [before, after] = [
    await readForReview(older, flags.param),
    await readForReview(newer, flags.param),
  ];
  const solverOf = solversFor(before, after);
  const exampleOf = (file: RuleFile, at: number): Found | undefined => {
    const { analysis, earlier } = receiverAt(file, at);
    const answer = solverOf(file.filters[at] as FileRule).find([analysis], earlier);
    return answer.verdict === 'found' ? answer : undefined;
  };
  const left = new Map(before.filters.map(({ name }, at) => [name, at]));
  const kept = withProgress('comparing', (progress) =>
    after.filters.map((rule, at): RuleChange => {
      progress(at, after.filters.length);
      const was = left.get(rule.name);
      left.delete(rule.name);
      if (was === undefined) return { rule, kind: 'added', gained: exampleOf(after, at) };
      return deployedChange(before.filters[was] as FileRule, rule, () =>
        changeOf(receiverAt(before, was), receiverAt(after, at), solverOf(rule)),
      );
    }),
  );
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

/** Throws if the files' rules do not read the same messages. */
function solversFor(before: RuleFile, after: RuleFile): (rule: FileRule) => Solver {
  const [was, is] = [before, after].map(({ options }) => [
    options.layout ?? 'rhea',
    options.coerce ?? {},
  ]);
  const areDeployed = [before, after].every(({ filters }) => filters.every((each) => each.channel));
  if (!areDeployed && !isDeepStrictEqual(was, is))
    throw new Error(
      'The files differ in their layout or coerce, so their rules do not read the same messages.',
    );
  // Messages that fit only one of two schemas may still arrive.
  const hasOneSchema = isDeepStrictEqual(before.options.schema, after.options.schema);
  if (!hasOneSchema) console.error('filtc: the schemas differ, so neither narrows the messages.');
  return solversOf(hasOneSchema ? after.options : { ...after.options, schema: undefined });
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

function reportOf(
  changes: readonly RuleChange[],
  failing: readonly string[],
  showsAll: boolean,
): Report {
  const shown = changes.filter(({ kind }) => showsAll || kind !== 'same');
  const notes = shown.map(({ rule, kind, gained, lost, from, to, reason, action }): Note => ({
    severity: failing.includes(kind) ? 'error' : 'notice',
    place: rule,
    title: rule?.name ?? '',
    message: `${kind}${reason && !action ? `, as ${reason}` : ''}`,
    details: [
      ...(action
        ? [
            `action ${printable(action.before) || '(none)'}`,
            `is now ${printable(action.after) || '(none)'}`,
          ]
        : []),
      ...(gained ? [`gained ${gained.text}`] : []),
      ...(from === undefined ? [] : [`  from ${printable(from)}`]),
      ...(lost ? [`lost   ${lost.text}`] : []),
      ...(to === undefined ? [] : [`    to ${printable(to)}`]),
    ],
  }));
  const hidden = changes.length - shown.length;
  if (shown.length === 0) return { notes, summary: 'same: no rule gains or loses a message' };
  return { notes, summary: hidden > 0 ? `${counted(hidden, 'other rule')} did not change` : '' };
}

function asJson(changes: readonly RuleChange[]): string {
  return reportJson({
    changes: changes.map(({ rule, kind, gained, lost, from, to, reason, action }) => ({
      ...(rule && placeOf(rule)),
      kind,
      gained: exampleJson(gained),
      lost: exampleJson(lost),
      from,
      to,
      reason,
      action,
    })),
  });
}
