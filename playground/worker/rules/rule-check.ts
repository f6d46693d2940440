/** What the rules' editor asks after each edit. */
import type { RuleSource } from '../../state/state.js';
import { areBareFilters } from './bare-filters.js';
import { noteOnOwnFunctions } from './own-functions.js';
import type { ReadRules } from './read-rules.js';
import { readRules } from './rule-text.js';

export interface CheckedRules extends Omit<ReadRules, 'file'> {
  readonly areBare: boolean;
  readonly note: string | undefined;
}

export function checkRules(source: RuleSource): CheckedRules {
  const { file, problems, troubles } = readRules(source);
  return {
    // The review has a finding for it.
    problems: problems.filter(({ code }) => !file || code !== 'never-matches'),
    troubles,
    areBare: areBareFilters(source.rules),
    note: file && noteOnOwnFunctions(file),
  };
}
