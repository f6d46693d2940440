import { not, type Outcome } from '../../runtime/index.js';
import { type Condition, constant, type Junction } from '../tree/expression.js';
import type { Span } from '../tree/span.js';
import { BOOLEAN } from '../tree/types.js';
import { gatherSets } from './sets.js';

export function negate(operand: Condition, span: Span): Condition {
  if (operand.kind === 'not') return operand.operand;
  if (operand.kind === 'constant') return constant(not(operand.value as Outcome), span);
  return { kind: 'not', operand, type: BOOLEAN, span };
}

/** The AND or OR of operands that are folded already. */
export function foldJunction({ kind, span }: Junction, folded: readonly Condition[]): Condition {
  const decisive = kind === 'or';
  const flat: Condition[] = [];
  for (const operand of folded) {
    if (operand.kind === kind) for (const inner of operand.operands) flat.push(inner);
    else if (operand.kind !== 'constant' || typeof operand.value !== 'boolean') flat.push(operand);
    else if (operand.value === decisive) return constant(decisive, span);
  }
  const operands = gatherSets(kind, flat);
  if (operands.length > 1) return { kind, operands, type: BOOLEAN, span };
  return operands[0] ?? constant(!decisive, span);
}
