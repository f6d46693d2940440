import { check } from './check/check.js';
import type { Scope } from './check/scope.js';
import type { Diagnostic } from './diagnostics/diagnostic.js';
import { Reporter } from './diagnostics/reporter.js';
import { fold } from './fold/fold.js';
import { neverMatches } from './fold/never-matches.js';
import { DEFAULT_LIMITS, risksTheStack, tooDeep } from './limits.js';
import { parse } from './parse/parse.js';
import type { Condition } from './tree/expression.js';

/** A filter that is ready for any back end. */
export interface Analysis {
  readonly scope: Scope;
  readonly text: string;
  /** As it was written: for explanations and canonical text. */
  readonly checked: Condition;
  readonly folded: Condition;
  readonly checkerWarnings: readonly Diagnostic[];
}

/** Parses, checks and folds. Throws a FilterError if the definition is wrong. */
export function analyse(text: string, scope: Scope): Analysis {
  if (typeof text !== 'string') throw new TypeError('A filter must be a string.');
  const reporter = new Reporter(text);
  const checked = check(parse(reporter, scope.dialect, scope.limits), scope, reporter);
  if (risksTheStack(checked, scope.limits))
    throw reporter.fatal(tooDeep(DEFAULT_LIMITS, checked.span));
  return { scope, text, checked, folded: fold(checked), checkerWarnings: reporter.warnings };
}

/** Apart from `analyse`, because the search for contradictions is wasted on a caller who never asks. */
export function warningsOf({ text, checked, folded, checkerWarnings }: Analysis): Diagnostic[] {
  const reporter = new Reporter(text);
  const futility = neverMatches(folded, checked);
  if (futility) reporter.warn(futility);
  return [...checkerWarnings, ...reporter.warnings];
}
