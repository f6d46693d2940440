/** Three-valued logic, in which a failure is a null that remembers its cause. */
import { Failure, gapOrMismatch, type Outcome, type Value } from './values.js';

export function and(left: Outcome, right: Outcome): Outcome {
  if (left === true || right === false) return right;
  return left === null && right !== true ? right : left;
}

export function or(left: Outcome, right: Outcome): Outcome {
  if (left === false || right === true) return right;
  return left === null && right !== false ? right : left;
}

export function not(operand: Outcome): Outcome {
  return typeof operand === 'boolean' ? !operand : operand;
}

export function asCondition(value: Value): Outcome {
  return typeof value === 'boolean' ? value : gapOrMismatch(value);
}

export function isNull(value: Value): Outcome {
  return value === null || value instanceof Failure;
}

/** Callers see one null, whatever its cause. */
export function toResult(outcome: Outcome): boolean | null {
  return typeof outcome === 'boolean' ? outcome : null;
}
