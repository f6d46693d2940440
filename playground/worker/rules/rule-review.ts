/** The review of a file of rules, as plain data. */

import {
  forReview,
  groupsOf,
  type DefinedFilter,
  type RuleFile,
} from '../../../compiler/exports/for-rule-files.js';
import {
  review,
  sentenceFor,
  solverForRules,
  type CompileOptions,
  type Finding,
  type Found,
} from '../../../compiler/exports/for-tools.js';
import type { RuleSource, Trial } from '../../state/state.js';
import { withoutOwnFunctions } from './own-functions.js';
import { placeOf, type RulePlace } from './places.js';
import { readRules } from './rule-text.js';
import { trialFor, type Junction } from './trials.js';

export interface Example {
  /** The rules that take it, if a finding has several examples. */
  readonly label?: string;
  readonly trial: Trial;
}

export interface ShownFinding {
  readonly kind: Finding<unknown>['kind'];
  readonly sentence: string;
  readonly places: readonly RulePlace[];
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
  /** Whether both gaps and overlaps are looked for. */
  readonly isPartition?: boolean;
  readonly rules: readonly { name: string; oddity?: 'never' | 'always' }[];
  readonly relations: readonly Relation[];
  readonly findings: readonly ShownFinding[];
}

interface Rule extends DefinedFilter {
  readonly index: number;
}

/** For the way back from "Try it". */
const reviews = new WeakMap<RuleFile, TopicReview[]>();

/** Undefined if the rules have an error. */
export function reviewRules(
  source: RuleSource,
  progress: (fraction: number) => void,
): TopicReview[] | undefined {
  const { file } = readRules(source);
  if (file === undefined) return undefined;
  if (!reviews.has(file)) reviews.set(file, reviewOf(file, progress));
  return reviews.get(file);
}

function reviewOf(file: RuleFile, progress: (fraction: number) => void): TopicReview[] {
  return groupsOf(forReview(withoutOwnFunctions(file))).map((group, at, { length }) => {
    const rules = group.rules.map((each, index) => ({ ...each, index }));
    const findings = review(rules, solverForRules(group.options), {
      ...group.review,
      progress: (done, all) => progress((at + done / all) / length),
    });
    const { allowsGaps, allowsOverlaps } = group.review;
    const isPartition = !allowsGaps && !allowsOverlaps;
    return { ...shown(group.title, rules, findings, group.options), isPartition };
  });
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
      // A gap is no rule's, so it stands where its set starts.
      places:
        finding.kind === 'gap'
          ? rules.slice(0, 1).map(({ line }) => ({ name: 'The set', line }))
          : finding.rules.map(placeOf),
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
