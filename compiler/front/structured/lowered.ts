import { type Condition, constant, type Junction } from '../../tree/expression.js';
import { NO_SPAN, type Path } from '../../tree/span.js';
import { BOOLEAN } from '../../tree/types.js';

/** A part of a filter: its tree, and its plain form with one spelling for each meaning. */
export interface Lowered {
  readonly condition: Condition;
  readonly plain: unknown;
}

export const BROKEN: Lowered = { condition: constant(null, NO_SPAN), plain: null };

/** Notes which entry a part comes from, unless a deeper one is known. */
export function located(part: Lowered, { path }: { readonly path: Path }): Lowered {
  return { ...part, condition: { path, ...part.condition } };
}

export function junction(kind: Junction['kind'], operands: readonly Condition[]): Condition {
  if (operands.length > 1)
    return { kind, rules: 'REFERENCE', operands, type: BOOLEAN, span: NO_SPAN };
  return operands[0] ?? constant(kind === 'and', NO_SPAN);
}

export function negation(operand: Condition): Condition {
  return { kind: 'not', operand, type: BOOLEAN, span: NO_SPAN };
}
