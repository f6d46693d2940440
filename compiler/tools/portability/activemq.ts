/** What ActiveMQ 5.17 was seen to do. The conformance cases and its source hold the evidence. */
import {
  type Arithmetic,
  childrenOf,
  type Comparison,
  type Expression,
  isProperty,
  type Like,
} from '../../tree/expression.js';
import { NUMBER, STRING } from '../../tree/types.js';
import { ofHeader } from './activemq-headers.js';
import { asWritten, hasFixedKind, isFloat, magnitudeOf, mayBeAbsent } from './operands.js';
import { differs, type Objection, ofNonAsciiName, refuses, type Target } from './target.js';

const INT_LIMIT = 2 ** 31;
const MIXED_TYPES = 'It matters only if senders mix types.';
const BRACKET_IT = 'Write `NOT (…)`.';
const ASCII_ESCAPE = 'Escape with a character such as `!`.';
const RENAME_IT = 'Have the sender name the property with ASCII letters, digits and `_`.';

export const activemq: Target = {
  name: 'ActiveMQ 5.17',
  dialect: 'jms',
  adviceOnCoercion:
    'Send it with `convert_string_expressions:` in front, or have the sender set the type.',

  ofText: (_, lexemes) =>
    lexemes.length === 0
      ? refuses('a blank selector in its parser', 'Send no selector.')
      : undefined,

  ofLexeme(lexeme) {
    const { kind, text } = lexeme;
    if (kind === 'number') return ofNumber(text);
    if (text.startsWith('"')) return refuses('quoted names', RENAME_IT);
    if (/^(xpath|xquery)$/i.test(text))
      return refuses('XPATH and XQUERY as names', 'Rename the property.');
    const objection = ofNonAsciiName(lexeme);
    return objection && { ...objection, hint: RENAME_IT };
  },

  ofNode(node, { text, isNegated, parent }) {
    switch (node.kind) {
      case 'field':
        return ofHeader(node, parent);
      case 'not': {
        const { kind, span } = node.operand;
        const isBare =
          span.start > node.span.start &&
          !text.slice(0, span.start - node.span.start).includes('(');
        if (!isBare || kind === 'truth' || kind === 'not' || kind === 'constant') return undefined;
        return kind === 'in'
          ? refuses('NOT before an IN without brackets', BRACKET_IT)
          : differs('applies this NOT to the first operand alone', BRACKET_IT);
      }
      case 'comparison':
        return ofComparison(node, isNegated);
      case 'in':
        return asWritten(node.operand).kind === 'field'
          ? undefined
          : refuses('IN on anything but a name', 'Join comparisons with OR.');
      case 'like':
        return ofLike(node);
      case 'arithmetic':
        return ofArithmetic(node);
      case 'truth':
        return isNegated && !hasFixedKind(node.operand)
          ? differs('answers this negation otherwise for a value of another kind', MIXED_TYPES)
          : undefined;
      default:
        return undefined;
    }
  },
};

function ofComparison(node: Comparison, isNegated: boolean): Objection | undefined {
  const { comparator } = node;
  const [left, right] = [asWritten(node.left), asWritten(node.right)];
  const isEquality = comparator === '=' || comparator === '<>';
  // Its `=` is true of two absent values, and false of one on the right, which only a negation shows.
  const showsAbsence = mayBeAbsent(left) || isNegated !== (comparator === '<>');
  if (isEquality && mayBeAbsent(right) && showsAbsence)
    return differs(
      'takes an absent value on the right of = or <> for a value',
      'Add IS NOT NULL for it.',
    );
  if (comparator === '<>' && !hasFixedKind(node))
    return differs('finds values of unlike kinds unequal, where we give false', MIXED_TYPES);
  const joinsText =
    left.kind === 'arithmetic' &&
    left.right.kind !== 'constant' &&
    right.kind === 'constant' &&
    typeof right.value === 'string';
  if (joinsText) return differs('joins a value of any kind to a string', MIXED_TYPES);
  if (right.kind !== 'field') return undefined;
  if (!isEquality && left.kind === 'field' && left.type & right.type & STRING)
    return differs('also orders two strings', MIXED_TYPES);
  return isProperty(right.place) && left.type & right.type & NUMBER
    ? differs(
        'gives false where a byte or a short stands on the right of a wider number',
        'If senders use those types, put the property on the left.',
      )
    : undefined;
}

function ofArithmetic(node: Arithmetic): Objection | undefined {
  const { operator, right } = node;
  if (operator === '*' && !isWiderThanInt(node) && magnitudeOf(node) >= INT_LIMIT)
    return differs(
      'lets a product of two 32-bit integers overflow',
      'Write a factor as a double, such as `1000.0`.',
    );
  const mayFail =
    (operator === '/' || operator === '%') && (right.kind !== 'constant' || right.value === 0);
  return mayFail
    ? differs('divides by zero without failing', 'Add a test that the divisor is not 0.')
    : undefined;
}

/** A literal is a long only if it must be, whatever its suffix, and `%` gives a double. */
function isWiderThanInt(meant: Expression): boolean {
  const node = asWritten(meant);
  if (isFloat(node) || (node.kind === 'arithmetic' && node.operator === '%')) return true;
  if (node.kind === 'constant') return magnitudeOf(node) >= INT_LIMIT;
  if (node.kind === 'field') return node.place.convert === 'jmsTime';
  return childrenOf(node).some(isWiderThanInt);
}

function ofNumber(text: string): Objection | undefined {
  if (text.includes('_')) return refuses('`_` in a number', 'Leave it out.');
  if (/^0b/i.test(text)) return refuses('binary numbers', 'Write it in decimal or hex.');
  if (/^0x.*p/i.test(text)) return refuses('floats in hex', 'Write it in decimal.');
  if (/^0.*l$/i.test(text)) return refuses('the suffix L on 0, octal and hex', 'Leave it out.');
  return /^(?!0x).*[df]$/i.test(text)
    ? refuses('the suffixes f and d', 'Write `2.5` or `2.0`.')
    : undefined;
}

function ofLike({ pattern, escape }: Like): Objection | undefined {
  if (pattern.kind !== 'constant' || escape?.kind !== 'constant') return undefined;
  const [text, mark] = [pattern.value, escape.value];
  if (typeof text !== 'string' || typeof mark !== 'string') return undefined;
  if (mark.length > 1) return refuses('an escape character beyond U+FFFF', ASCII_ESCAPE);
  for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 2)) {
    const escaped = text.charAt(at + 1);
    if (!['%', '_', mark].includes(escaped))
      return differs(
        'takes the escape character for one only before `%`, `_` or itself',
        'Remove it before any other character, or double it to match it.',
      );
    // It hands the character to a regular expression as `\x` and its code, which must be two digits.
    if (escaped.charCodeAt(0).toString(16).length !== 2)
      return differs('does not match this escape character when it is doubled', ASCII_ESCAPE);
  }
  return undefined;
}
