import { requireValues, type RuleFile } from '../../../compiler/exports/for-rule-files.js';
import type { RuleSource } from '../../state/state.js';
import { withoutFlags } from '../trial/page-words.js';
import { refuseOwnFunctions } from './own-functions.js';
import { readRules } from './rule-text.js';

/** Undefined if the rules have an error. Throws if one of them cannot run here. */
export function runnableRules(source: RuleSource): RuleFile | undefined {
  const { file } = readRules(source);
  if (file === undefined || file.filters.length === 0) return undefined;
  refuseOwnFunctions(file);
  try {
    requireValues(file.filters);
  } catch (error) {
    throw new Error(withoutFlags((error as Error).message), { cause: error });
  }
  return file;
}
