/** What the azure dialect takes, and the service refuses when a rule is created. */
import { replacing } from '../diagnostics/edit.js';
import { childrenOf, type Expression, isCondition } from '../tree/expression.js';
import { systemName } from './azure-names.js';
import type { Refusal } from './dialect.js';

export const BARE_VALUE: Refusal = {
  what: 'a value as a condition',
  hint: 'Compare it: write `x = TRUE`, `1 = 1` for every message, or `1 = 0` for none.',
};

export const EMPTY_CORRELATION: Refusal = {
  what: 'a correlation filter without a field',
  hint: 'It would match every message. Set a field, or use the SQL filter `1=1`.',
};

export const ACTION_FORM =
  'Write `SET name = value` or `REMOVE name`, with `;` between statements.';

/** `text` is the node as it was written. */
export function refusalOfService(node: Expression, text: string): Refusal | undefined {
  switch (node.kind) {
    case 'truth':
      return BARE_VALUE;
    case 'not':
    case 'and':
    case 'or':
      return undefined;
    case 'field':
      return systemName(node.place) === 'Label' && /subject/i.test(text)
        ? {
            what: '`sys.Subject`',
            hint: 'Write `sys.Label`, which is the same field.',
            ...replacing(node.span, 'sys.Label'),
          }
        : undefined;
    case 'isNull':
      return (node.operand.written ?? node.operand).kind === 'field' &&
        !/^p(roperty)?\s*\(/i.test(text)
        ? undefined
        : { what: 'IS NULL on anything but a property', hint: 'Test each property by its name.' };
    default:
      if (node.kind === 'call' && node.implementation === 'toDate')
        return { what: 'the function DATE', hint: 'Pass the date as a parameter: `@since`.' };
      return childrenOf(node).some(isCondition)
        ? { what: 'a condition as a value', hint: 'Join conditions with AND, OR and NOT.' }
        : undefined;
  }
}
