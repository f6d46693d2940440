/** What is certain of an operand in every message. A difference that no message can show gets no warning. */
import { numberOf, WholeFloat } from '../../../runtime/index.js';
import { childrenOf, type Expression, fieldsIn, isProperty } from '../../tree/expression.js';
import { BINARY, BOOLEAN, NUMBER, STRING, TIMESTAMP } from '../../tree/types.js';

const KINDS = [BINARY, BOOLEAN, NUMBER, STRING, TIMESTAMP];

/** The fields that AMQP gives a narrow integer type. */
const LARGEST_IN_FIELD = new Map([
  ['priority', 2 ** 8],
  ['delivery_count', 2 ** 32],
  ['group_sequence', 2 ** 32],
]);

export const asWritten = (node: Expression): Expression => node.written ?? node;

/** The other operands of the node's operator. */
export function siblingsOf(node: Expression, parent: Expression | undefined): Expression[] {
  return parent ? childrenOf(parent).filter((each) => asWritten(each) !== node) : [];
}

/** Whether no sender can choose its kind. A schema settles nothing, as a broker enforces none. */
export function hasFixedKind(node: Expression): boolean {
  return fieldsIn(asWritten(node)).every(
    ({ place, type }) => !isProperty(place) && KINDS.includes(type),
  );
}

export function mayBeAbsent(node: Expression): boolean {
  return fieldsIn(asWritten(node)).some(({ place }) => place.fallback === undefined);
}

/** Whether it is a float whenever it is a number. */
export function isFloat(node: Expression): boolean {
  if (node.kind === 'constant')
    return (
      node.value instanceof WholeFloat ||
      (typeof node.value === 'number' && !Number.isInteger(node.value))
    );
  if (node.kind === 'arithmetic' && node.operator === '/') return true;
  return (node.kind === 'arithmetic' || node.kind === 'sign') && childrenOf(node).some(isFloat);
}

export function mayBeFloat(node: Expression): boolean {
  return isFloat(node) || fieldsIn(asWritten(node)).some(({ place }) => isProperty(place));
}

/** A bound on its absolute value. */
export function magnitudeOf(meant: Expression): number {
  const node = asWritten(meant);
  switch (node.kind) {
    case 'constant':
      return Math.abs(Number(numberOf(node.value) ?? Infinity));
    case 'field':
      return isProperty(node.place)
        ? Infinity
        : (LARGEST_IN_FIELD.get(node.place.name) ?? Infinity);
    case 'sign':
      return magnitudeOf(node.operand);
    case 'arithmetic': {
      const [left, right] = [magnitudeOf(node.left), magnitudeOf(node.right)];
      if (node.operator === '/') return Infinity;
      if (node.operator === '%') return Math.min(left, right);
      return node.operator === '*' ? left * right || 0 : left + right;
    }
    default:
      return Infinity;
  }
}
