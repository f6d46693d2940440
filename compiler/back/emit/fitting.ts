/** The check that a message is of the layout's form. Most filters need none in `test`. */
import * as runtime from '../../../runtime/index.js';
import { isProperty, type Expression } from '../../tree/expression.js';
import { ENTRIES, js, list, type Code } from './code.js';
import { BODY, type Layout } from './layout.js';
import type { Unit } from './unit.js';

/** A string, a function, a list, bytes or a Map has a value under these names. */
const BUILT_IN_NAMES =
  /^(\d+|length|name|size|buffer|parent|offset|byte\w+|BYTES_PER_ELEMENT|maxByteLength|resizable|growable|detached)$/i;

/** Whether it is true only if an application property has a value, which shows that the message fits. */
export function needsProperty(node: Expression, layout: Layout): boolean {
  const needs = (each: Expression): boolean => needsProperty(each, layout);
  switch (node.kind) {
    case 'and':
      return node.operands.some(needs);
    case 'or':
      return node.operands.every(needs);
    case 'comparison':
      // Whatever a built-in object has under another name is a method, which differs from NULL.
      return !(runtime[node.rules].hasNullValue && node.comparator === '<>') && needs(node.left);
    case 'arithmetic':
      return !runtime[node.rules].hasNullValue && (needs(node.left) || needs(node.right));
    case 'quantifier':
      return !node.range.spread && needs(node.range);
    case 'inSet':
    case 'match':
    case 'anyWord':
    case 'truth':
      return needs(node.operand);
    case 'field': {
      const { name, isComputed } = node.place;
      return (
        isProperty(node.place) &&
        !isComputed &&
        !BUILT_IN_NAMES.test(name) &&
        !layout.hasPropertiesApart
      );
    }
    default:
      return false;
  }
}

/** A statement that leaves the usual message alone, and spares it a call. */
export function fitting(
  unit: Unit,
  { kind, holders, keys }: runtime.MessageForm,
  hasBody: boolean,
): Code {
  const row = (items: readonly (Code | string)[]): Code => js`[${list(items)}]`;
  const form = unit.hoist(
    'form',
    unit.construct('MessageForm', kind, row(holders.map(row)), row(keys)),
  );
  const holder = (holders[0] ?? []).reduce(
    (outer, key) => js`${unit.cast(outer, js`${ENTRIES} | undefined`)}?.[${key}]`,
    js`message`,
  );
  const maker = js`${unit.cast(holder, js`${ENTRIES} | undefined`)}?.constructor`;
  const seen = hasBody ? js`${BODY}.message = message` : js`message`;
  const fit = js`${seen} = ${unit.call('fitted', js`message`, form)};`;
  // Without a holder, only its keys show what a plain object is.
  return holders.length === 0 && keys.length > 0 ? fit : js`if (${maker} !== Object) ${fit}`;
}
