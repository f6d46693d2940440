import { FilterError, type Diagnostic } from './diagnostics/diagnostic.js';
import { DEFAULT_LIMITS, risksTheStack, tooDeep, tooLong } from './diagnostics/limits.js';
import { printable } from './diagnostics/quote.js';
import { Reporter } from './diagnostics/reporter.js';
import { Warnings } from './diagnostics/warnings.js';
import { amqp } from './dialects/amqp.js';
import type { Dialect } from './dialects/dialect.js';
import { event } from './dialects/event.js';
import { print } from './dialects/print.js';
import { check } from './front/check/check.js';
import { withCause } from './front/check/in-branches.js';
import { Narrowing } from './front/check/narrowing.js';
import type { Scope } from './front/check/scope.js';
import { fold } from './front/fold/fold.js';
import { headersFirst } from './front/fold/headers-first.js';
import { neverMatches } from './front/fold/never-matches.js';
import { parse, type Parse } from './front/parse/parse.js';
import { fromJsonText, isJsonText, toJsonText } from './front/structured/json-text.js';
import { lower } from './front/structured/lower.js';
import { PartContext } from './front/structured/part-context.js';
import type { Action } from './tree/action.js';
import type { Condition } from './tree/expression.js';
import { NO_SPAN } from './tree/span.js';

interface Checked {
  /** As it was written: for explanations and canonical text. */
  readonly checked: Condition;
  /** The dialect in which to show its parts. */
  readonly dialect: Dialect;
  readonly checkerWarnings: Iterable<Diagnostic>;
  /** Empty for a structured filter. */
  readonly text: string;
  /** A structured filter in its normal form. */
  readonly plain: unknown;
  /** Those of its Service Bus rules. */
  readonly actions: readonly Action[];
}

/** A filter that is ready for any back end. */
export interface Analysis extends Checked {
  readonly scope: Scope;
  readonly folded: Condition;
}

/** Parses, checks and folds. Throws a FilterError if the definition is wrong, and fills `warnings` even then. */
export function analyse(
  definition: unknown,
  scope: Scope,
  read: Parse = parse,
  warnings = new Warnings(),
): Analysis {
  const { checked, dialect, checkerWarnings, text, plain, actions } =
    typeof definition === 'string' && isSql(definition, scope)
      ? checkText(definition, scope, read, warnings)
      : checkStructure(definition, scope, read, warnings);
  if (risksTheStack(checked, scope.limits))
    throw new Reporter(text).fatal(tooDeep(DEFAULT_LIMITS, NO_SPAN));
  scope.layout.check?.(checked);
  const folded = headersFirst(fold(checked));
  return { scope, checked, folded, dialect, checkerWarnings, text, plain, actions };
}

export function isSql(text: string, { isTextSql }: Scope): boolean {
  return isTextSql || !isJsonText(text);
}

function checkText(text: string, scope: Scope, read: Parse, warnings: Warnings): Checked {
  const { dialect, limits } = scope;
  const reporter = new Reporter(text, undefined, warnings);
  const checked = check(read(reporter, dialect, limits), reporter, scope);
  return { checked, dialect, checkerWarnings: warnings, text, plain: undefined, actions: [] };
}

function checkStructure(
  definition: unknown,
  scope: Scope,
  read: Parse,
  warnings: Warnings,
): Checked {
  const context = PartContext.root(scope, read, warnings);
  const structure = typeof definition === 'string' ? readJson(definition, scope) : definition;
  const { condition, plain } = lower(structure, context);
  const { actions } = context;
  if (scope.schema && !context.hasErrors)
    checkInBranch(structure, new Narrowing(scope.schema).where(condition), context, warnings);
  return {
    checked: condition,
    dialect: amqp,
    checkerWarnings: context.finish(),
    text: '',
    plain,
    actions,
  };
}

/** Against the branches of the schema that the filter as a whole leaves. A fault is only a warning if it can still match. */
function checkInBranch(
  structure: unknown,
  narrowing: Narrowing,
  { scope, parse }: PartContext,
  warnings: Warnings,
): void {
  if (narrowing.causes.length === 0) return;
  const context = PartContext.root({ ...scope, schema: narrowing.schema }, parse);
  let canMatch = false;
  try {
    canMatch = !neverMatches(fold(lower(structure, context).condition), NO_SPAN);
    context.finish();
  } catch (error) {
    if (!(error instanceof FilterError)) throw error;
    const diagnostics = error.diagnostics.map((each) => withCause(each, narrowing, event));
    if (!canMatch) throw new FilterError(diagnostics as [Diagnostic]);
    for (const each of diagnostics) warnings.add({ ...each, severity: 'warning' });
  }
}

function readJson(text: string, { limits }: Scope): unknown {
  const reporter = new Reporter(text);
  const span = { start: 0, end: text.length };
  if (text.length > limits.maxLength) throw reporter.fatal(tooLong(text.length, limits, span));
  try {
    return fromJsonText(text);
  } catch (error) {
    if (error instanceof RangeError) throw reporter.fatal(tooDeep(limits, span));
    const hint = `Text that starts with { is a structured filter in JSON. ${printable((error as Error).message)}.`;
    throw reporter.fatal({ code: 'syntax', message: 'This is not valid JSON.', span, hint });
  }
}

/** Apart from `analyse`, because the search for contradictions is wasted on a caller who never asks. */
export function warningsOf({ text, checked, folded, checkerWarnings }: Analysis): Diagnostic[] {
  const reporter = new Reporter(text);
  const futility = neverMatches(folded, text === '' ? NO_SPAN : checked.span);
  if (futility) reporter.warn(futility);
  return [...checkerWarnings, ...reporter.warnings];
}

export function canonicalText({ checked, dialect, plain }: Analysis): string {
  return plain === undefined ? print(checked, dialect) : toJsonText(plain);
}
