import {
  changesBetween,
  haveOneSchema,
  type RuleChange,
} from '../compiler/exports/for-rule-files.js';
import {
  changeOf,
  formatDiagnostic,
  printable,
  solverForRules,
  warningsOf,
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
  reportJson,
  withProgress,
} from './rule-sets.js';
import { namesFile } from './subject.js';

interface Flags extends FilterFlags, ReportFlags {
  readonly all?: boolean;
  readonly failOn?: readonly string[];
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
  if (!haveOneSchema(before, after))
    console.error('filtc: the schemas differ, so neither narrows the messages.');
  return withProgress('comparing', (progress) => changesBetween(before, after, progress));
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
