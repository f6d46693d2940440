/** Tells what a clause gave, and why. */
import * as runtime from '../../../runtime/index.js';
import { Failure, type FailureCode, toResult } from '../../../runtime/index.js';
import { type Condition, type Expression, operandsOf } from '../../tree/expression.js';
import type { Span } from '../../tree/span.js';
import type { Evaluation } from './evaluation.js';
import type { Narrator } from './narrator.js';

export interface EvaluationFailure {
  readonly code: FailureCode;
  readonly message: string;
  readonly span: Span;
}

export interface ClauseExplanation {
  readonly text: string;
  readonly span: Span;
  readonly result: boolean | null;
  /** Whether its null comes from a failure, not from an absent value. */
  readonly failed: boolean;
  readonly reason: string;
}

export function explainClause(
  clause: Condition,
  evaluation: Evaluation,
  narrator: Narrator,
): ClauseExplanation {
  return {
    text: narrator.textOf(clause),
    span: clause.span,
    ...unlessUnreadable(() => judge(clause, evaluation, narrator), UNREADABLE_CLAUSE),
  };
}

type Judgement = Omit<ClauseExplanation, 'text' | 'span'>;

export const UNREADABLE = 'the message cannot be read';
export const UNREADABLE_CLAUSE: Judgement = { result: null, failed: true, reason: UNREADABLE };

export function unlessUnreadable<Result>(read: () => Result, otherwise: Result): Result {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

function judge(clause: Condition, evaluation: Evaluation, narrator: Narrator): Judgement {
  const outcome = evaluation.outcomeOf(clause);
  const failures = failuresOf(clause, evaluation, narrator).map(({ message }) => message);
  const reason = failures.length > 0 ? failures.join('; ') : narrator.inputsOf(clause);
  return { result: toResult(outcome), failed: outcome instanceof Failure, reason };
}

/** Follows a failure down to the nodes where it began. */
export function failuresOf(
  node: Expression,
  evaluation: Evaluation,
  narrator: Narrator,
): EvaluationFailure[] {
  const value = evaluation.valueOf(node);
  if (!(value instanceof Failure)) return [];
  const inherited = reachedChildren(node, evaluation).flatMap((child) =>
    failuresOf(child, evaluation, narrator),
  );
  if (inherited.length > 0) return inherited;
  return [{ code: value.code, message: narrator.causeOf(node, value), span: node.span }];
}

/** Of a node that has failed. */
function reachedChildren(node: Expression, evaluation: Evaluation): readonly Expression[] {
  const children = operandsOf(node);
  if (!('rules' in node) || !runtime[node.rules].stopsAtFailure) return children;
  return children.slice(
    0,
    children.findIndex((child) => evaluation.valueOf(child) instanceof Failure) + 1,
  );
}
