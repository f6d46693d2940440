/** Two versions of the rules, compared as by `filtc diff`. */
import {
  changesBetween,
  forReview,
  haveOneSchema,
  type RuleChange,
  type RuleFile,
} from '../../../compiler/exports/for-rule-files.js';
import type { Found } from '../../../compiler/exports/for-tools.js';
import { olderSourceOf, type RuleWork } from '../../state/state.js';
import { refuseOwnFunctions } from './own-functions.js';
import { placeOf, type RulePlace } from './places.js';
import type { Example } from './rule-review.js';
import { readRules } from './rule-text.js';
import { trialFor } from './trials.js';

export interface ShownChange extends Pick<RuleChange, 'kind' | 'reason' | 'action'> {
  /** In the older version, if the rule is gone. */
  readonly place: RulePlace | undefined;
  readonly examples: readonly Example[];
}

export interface Comparison {
  readonly changes: readonly ShownChange[];
  readonly unchanged: number;
  readonly haveOneSchema: boolean;
}

/** Undefined if either has an error. */
export function compareRules(
  request: Omit<RuleWork, 'ruleMessages'>,
  progress: (fraction: number) => void,
): Comparison | undefined {
  const [before, after] = [olderSourceOf(request), request].map((source) => {
    const { file } = readRules(source);
    return file && forReview(file);
  });
  if (before === undefined || after === undefined) return undefined;
  [before, after].forEach(refuseOwnFunctions);
  const all = changesBetween(before, after, (done, total) => progress(done / total));
  const changes = all
    .filter(({ kind }) => kind !== 'same')
    .map((each) => shown(each, before, after));
  return {
    changes,
    unchanged: all.length - changes.length,
    haveOneSchema: haveOneSchema(before, after),
  };
}

function shown(change: RuleChange, before: RuleFile, after: RuleFile): ShownChange {
  const { kind, reason, action, rule, gained, lost, from, to } = change;
  const example = (label: string, found: Found | undefined, { options }: RuleFile): Example[] =>
    rule && found
      ? [{ label, trial: trialFor([rule], 'all', rule.channel?.options ?? options, found.text) }]
      : [];
  const examples = [
    ...example(from === undefined ? 'Gained' : `Gained from ${from}`, gained, after),
    ...example(
      to === undefined ? 'Lost' : `Lost to ${to}`,
      lost,
      kind === 'removed' ? before : after,
    ),
  ];
  return { kind, reason, action, place: rule && placeOf(rule), examples };
}
