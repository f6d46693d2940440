/** The review of a file of rules, as plain data. */

import {
  ConfigError,
  ConfigFile,
  forReview,
  groupsOf,
  manifestIn,
  type DefinedFilter,
  type Finding as FileFinding,
  type RuleFile,
} from '../../compiler/exports/for-rule-files.js';
import {
  review,
  sentenceFor,
  solverForRules,
  type CompileOptions,
  type Finding,
  type Found,
} from '../../compiler/exports/for-tools.js';
import { LONGEST_TEXT, type Trial } from '../state/state.js';
import { withPageHint } from './page-hints.js';
import { trialFor, type Junction } from './rule-trials.js';

export interface Example {
  /** The rules that take it, if a finding has several examples. */
  readonly label?: string;
  readonly trial: Trial;
}

export interface ShownFinding {
  readonly kind: Finding<unknown>['kind'];
  readonly sentence: string;
  readonly examples: readonly Example[];
}

/** Between two rules, by their indexes. With `covered`, the first takes all that the second does. */
export interface Relation {
  readonly kind: 'overlap' | 'covered' | 'duplicate';
  readonly rules: readonly [number, number];
}

export interface TopicReview {
  /** Such as `bus default`. */
  readonly title: string | undefined;
  /** Its gaps are then not looked for. */
  readonly allowsGaps?: boolean;
  readonly rules: readonly { name: string; oddity?: 'never' | 'always' }[];
  readonly relations: readonly Relation[];
  readonly findings: readonly ShownFinding[];
}

export interface RuleReview {
  readonly problems: readonly FileFinding[];
  /** Empty if the file has an error. */
  readonly topics: readonly TopicReview[];
}

interface Rule extends DefinedFilter {
  readonly index: number;
}

export function reviewRules(text: string, progress: (fraction: number) => void): RuleReview {
  if (text.length > LONGEST_TEXT)
    throw new Error(`The rules are longer than ${LONGEST_TEXT / 1e6} MB.`);
  if (text.trim() === '') return { problems: [], topics: [] };
  try {
    const file = rulesIn(text);
    const topics = groupsOf(file).map((group, at, { length }) => {
      const rules = group.rules.map((each, index) => ({ ...each, index }));
      const findings = review(rules, solverForRules(group.options), {
        ...group.review,
        progress: (done, all) => progress((at + done / all) / length),
      });
      const { allowsGaps } = group.review;
      return { ...shown(group.title, rules, findings, group.options), allowsGaps };
    });
    return { problems: placedIn(text, file.warnings), topics };
  } catch (error) {
    if (error instanceof ConfigError)
      return { problems: placedIn(text, error.findings), topics: [] };
    throw error;
  }
}

/** A finding has its line and column in the file, but its span is in its own filter, if it has one. */
function placedIn(text: string, findings: readonly FileFinding[]): FileFinding[] {
  const starts = [0, ...Array.from(text.matchAll(/\n|$/g), ({ index }) => index + 1)];
  return findings.map((finding) => {
    const { line, column, span } = finding;
    const start = (starts[line - 1] ?? 0) + column - 1;
    const end = span.end > span.start ? start + span.end - span.start : (starts[line] ?? 0) - 1;
    return { ...withPageHint(finding), span: { start, end } };
  });
}

function rulesIn(text: string): RuleFile {
  const file = new ConfigFile('rules', new TextEncoder().encode(text));
  if (file.hasSetting('routes') && !file.hasSetting('filters'))
    throw new Error('This is a routes file. Review it with `filtc review`.');
  const manifest = manifestIn(file);
  if (manifest.vendor)
    throw new Error('These rules call functions of your own. Review them with `filtc review`.');
  return forReview(manifest);
}

function shown(
  title: string | undefined,
  rules: readonly Rule[],
  findings: readonly Finding<Rule>[],
  options: CompileOptions,
): TopicReview {
  const oddities = new Map(
    findings.flatMap(({ kind, rules: [rule] }) =>
      kind === 'never' || kind === 'always' ? [[rule, kind] as const] : [],
    ),
  );
  const example = (found: Found, about: readonly Rule[], junction: Junction): Example => ({
    trial: trialFor(about, junction, options, found.text),
  });
  const examplesOf = ({
    kind,
    rules: about,
    example: found,
    pairs = [],
  }: Finding<Rule>): Example[] => {
    if (pairs.length > 1)
      return pairs.map((pair) => ({
        ...example(pair.example, pair.rules, 'all'),
        label: pair.rules.map(({ name }) => name).join(' and '),
      }));
    if (found === undefined) return [];
    if (kind === 'gap' || kind === 'shadowed')
      return [example(found, kind === 'gap' ? rules : about, 'any')];
    return [example(found, kind === 'covered' ? about.slice(0, 2) : about, 'all')];
  };
  return {
    title,
    rules: rules.map((rule) => ({ name: rule.name, oddity: oddities.get(rule) })),
    relations: findings.flatMap(relationsIn),
    findings: findings.map((finding) => ({
      kind: finding.kind,
      sentence: sentenceFor(finding),
      examples: examplesOf(finding),
    })),
  };
}

function relationsIn({ kind, rules: [first, ...others], pairs = [] }: Finding<Rule>): Relation[] {
  if (kind === 'overlap')
    return pairs.map(({ rules: [a, b] }) => ({ kind, rules: [a.index, b.index] }));
  if (first && kind === 'shadowed')
    return others.map(({ index }) => ({
      kind: others.length > 1 ? 'overlap' : 'covered',
      rules: [index, first.index],
    }));
  if (first === undefined || (kind !== 'covered' && kind !== 'duplicate')) return [];
  return others.map(({ index }) => ({ kind, rules: [first.index, index] }));
}
