/** Which Service Bus rules a search is right about, whatever takes the place of a stand-in such as `'${color}'`. */
import { canonicalText } from '../../analyse.js';
import { azure } from '../../dialects/azure.js';
import { type Expression, fieldsIn, someNode } from '../../tree/expression.js';
import type { Rule } from './finding.js';

/** Whether it is a Service Bus rule with one in its filter, and not only in its action. */
export function holdsUnknown({ analysis, unknowns = [] }: Rule): boolean {
  if (unknowns.length === 0 || analysis.scope.dialect !== azure) return false;
  return canonicalText(analysis).includes('${');
}

/**
 * Whether it only demands that fields have certain values. Beside a stand-in, no field may be tested twice:
 * `a = '${color}' AND a = 'red'` matches nothing as it stands, but may once it is deployed.
 */
export function isPlainSql(rule: Rule): boolean {
  const { checked } = rule.analysis;
  if (someNode(checked, (node) => !isPlain(node))) return false;
  const names = fieldsIn(checked).map(({ place }) => place.name.toLowerCase());
  return !holdsUnknown(rule) || new Set(names).size === names.length;
}

function isPlain(node: Expression): boolean {
  const isConstant = ({ kind }: Expression): boolean => kind === 'constant';
  switch (node.kind) {
    case 'field':
      return !node.place.isComputed && !node.place.name.includes('${');
    case 'comparison':
      return node.comparator !== '<>' && isConstant(node.left) !== isConstant(node.right);
    case 'in':
      return !isConstant(node.operand) && node.items.every(isConstant);
    default:
      return ['and', 'or', 'constant', 'exists', 'isNull', 'truth'].includes(node.kind);
  }
}
