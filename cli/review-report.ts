/** A review in words, cut to about a page. */
import type { DefinedFilter, RuleGroup } from '../compiler/exports/for-rule-files.js';
import {
  FINDING_KINDS,
  namesOf,
  printable,
  quote,
  sentenceFor,
  type CatchAll,
  type Finding,
  type Overlap,
} from '../compiler/exports/for-tools.js';
import type { Note, Report } from './report.js';
import { counted } from './rule-sets.js';

const [MOST_OF_A_KIND, MOST_PAIRS] = [5, 3];

export interface Reviewed extends RuleGroup {
  readonly file: string;
  readonly findings: readonly Finding<DefinedFilter>[];
  readonly catchAll: CatchAll<DefinedFilter> | undefined;
}

/** `failing` are the kinds that count as errors. */
export function reviewReport(
  { file, title, rules, findings }: Reviewed,
  failing: readonly string[],
): Report {
  const byKind = FINDING_KINDS.map((kind) => ({
    kind,
    all: findings.filter((each) => each.kind === kind),
  })).filter(({ all }) => all.length > 0);
  const notes = byKind.flatMap(({ kind, all }): Note[] => {
    const severity = failing.includes(kind) ? 'error' : 'warning';
    const blank = {
      severity,
      place: rules[0]?.channel ? rules[0] : { file },
      title: kind,
      details: [],
    } as const;
    const shown = all
      .slice(0, MOST_OF_A_KIND)
      .map((finding) => ({ ...blank, ...partsOf(finding) }));
    const more = all.length - shown.length;
    return more > 0
      ? [...shown, { ...blank, message: `${more} more, which --json lists.` }]
      : shown;
  });
  const heading = printable(title === undefined ? file : `${file}, ${title}`);
  const counts = byKind.map(({ kind, all }) => `${kind} ${all.length}`).join(', ');
  return {
    notes,
    summary: `${heading}: ${counted(rules.length, 'rule')}; ${counts || 'no findings'}`,
  };
}

function partsOf(finding: Finding<DefinedFilter>): Pick<Note, 'place' | 'message' | 'details'> {
  const { kind, rules, pairs = [], example, isOrdered } = finding;
  const place = rules[kind === 'covered' || kind === 'duplicate' ? 1 : 0];
  const nameOf = ({ rules: [first, second] }: Overlap<DefinedFilter>): string =>
    isOrdered ? `${quote(first.name)} wins over ${quote(second.name)}` : namesOf([first, second]);
  const details =
    rules.length > 2 && pairs.length > 0
      ? pairs.slice(0, MOST_PAIRS).map((pair) => `${nameOf(pair)}: ${pair.example.text}`)
      : example
        ? [example.text]
        : [];
  return { ...(place && { place }), message: sentenceFor(finding), details };
}

export function catchAllNotes({ filter, obstacle }: CatchAll<DefinedFilter>): Note[] {
  const notice = (message: string, detail: string | undefined): Note => {
    return {
      severity: 'notice',
      title: '',
      message,
      details: detail === undefined ? [] : [detail],
    };
  };
  if (obstacle === undefined)
    return [notice('This filter takes exactly the messages that no rule does:', filter)];
  const { rule, reason, example } = obstacle;
  const why = notice(
    `There is no exact catch-all because of ${quote(rule.name)}: ${reason}.`,
    example?.text,
  );
  const inexact = notice(
    'This filter misses such messages, but takes the other unmatched ones:',
    filter,
  );
  return [{ ...why, place: rule }, ...(filter === undefined ? [] : [inexact])];
}
