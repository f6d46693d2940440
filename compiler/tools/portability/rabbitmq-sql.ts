/** What RabbitMQ 4.2 does with SQL. The conformance cases, its own tests and the external ones hold the evidence. */
import { amqp } from '../../dialects/amqp.js';
import { type Lexeme, lexemesOf } from '../../front/parse/lexemes.js';
import {
  type Arithmetic,
  childrenOf,
  type Comparison,
  type Constant,
  type Expression,
  type Field,
  type In,
  type Like,
} from '../../tree/expression.js';
import { SECTION_LETTERS } from '../../tree/sections.js';
import { DATE_TEXT, DURATION_TEXT, STRING, TIMESTAMP } from '../../tree/types.js';
import {
  asWritten,
  hasFixedKind,
  isFloat,
  magnitudeOf,
  mayBeFloat,
  siblingsOf,
} from './operands.js';
import { differs, type Objection, ofNonAsciiName, refuses, type Target } from './target.js';

const [MOST_TOKENS, MOST_CHARACTERS] = [200, 4096];
const FUNCTION_NAMES = /^(lower|upper|left|right|substring|date|utc|exists)$/i;
const CANONICAL = 'The canonical text, which toFilterSet sends, mends this.';

export const rabbitmqSql: Target = {
  name: 'RabbitMQ 4.2',
  dialect: 'amqp',

  ofText: ofSize,

  ofLexeme(lexeme) {
    const { kind, text } = lexeme;
    if (kind === 'keyword' && /^(INF|NAN)$/i.test(text))
      return refuses('INF and NAN', 'Compare with a finite number.');
    if (kind === 'keyword' && text !== text.toUpperCase())
      return refuses('keywords in lower case', CANONICAL);
    if (kind === 'number' && !/^(0x[\dA-F]+|\d+(\.\d+(E[+-]?\d+)?)?)$/.test(text))
      return refuses('this spelling of a number or binary', CANONICAL);
    return ofNonAsciiName(lexeme);
  },

  ofNode(node, { text, isNegated, parent }) {
    switch (node.kind) {
      case 'field':
        return ofField(node, text);
      case 'now':
        return text.startsWith('UTC') ? undefined : refuses('UTC() in lower case', CANONICAL);
      case 'call':
      case 'vendorCall':
      case 'exists':
        return refuses(
          'EXISTS and every function but UTC()',
          'Have the sender set a property to the value.',
        );
      case 'isNull':
        return asWritten(node.operand).kind === 'field' && !/^\(.*\)\s*IS\b/is.test(text)
          ? undefined
          : refuses('IS NULL on anything but a field', 'Test each field, without brackets.');
      case 'constant':
        if (node.value === null) return refuses('NULL outside IS NULL', 'Leave it out.');
        return isReadAsTime(node, parent)
          ? differs('never reads a string as a time', 'If a time is meant, write milliseconds.')
          : undefined;
      case 'like':
        return ofLike(node);
      case 'sign':
        return /^[+-]\s*[+-]/.test(text)
          ? refuses('two signs in a row', 'Put brackets around the second.')
          : undefined;
      case 'arithmetic':
        return ofArithmetic(node, parent);
      case 'comparison':
      case 'in':
        return ofComparison(node, isNegated);
      default:
        return undefined;
    }
  },
};

export function ofSize(
  text: string,
  lexemes: readonly Lexeme[] = lexemesOf(text, amqp),
): Objection | undefined {
  if ([...text].length > MOST_CHARACTERS)
    return refuses(`more than ${MOST_CHARACTERS} characters`, 'Shorten the filter.');
  // `p.subject` is one token there.
  const count = lexemes.length - 2 * lexemes.filter((each) => each.text === '.').length;
  return count > MOST_TOKENS
    ? refuses(`more than ${MOST_TOKENS} tokens`, 'Shorten the filter.')
    : undefined;
}

function isConstant({ kind }: Expression): boolean {
  return kind === 'constant';
}

function isReadAsTime(node: Constant, parent: Expression | undefined): boolean {
  if (parent === undefined) return false;
  // The checker has turned a duration beside a difference of times into milliseconds.
  if (childrenOf(parent).some(({ written }) => written === node)) return true;
  const timeText = parent.kind === 'arithmetic' ? DURATION_TEXT : DATE_TEXT;
  const meetsTime = siblingsOf(node, parent).some(({ type }) => type & TIMESTAMP);
  return parent.kind !== 'like' && node.type === timeText && meetsTime;
}

function ofLike({ pattern, escape }: Like): Objection | undefined {
  if (pattern.kind !== 'constant' || (escape && escape.kind !== 'constant'))
    return refuses('a computed pattern', 'Write a literal.');
  const characters = typeof pattern.value === 'string' ? [...pattern.value] : [];
  if (characters.some((character) => character < ' ' || character === '\x7f'))
    return refuses('control characters in a pattern', 'Compare the whole value with `=`.');
  let wildcards = '';
  for (let at = 0; at < characters.length; at++) {
    const character = characters[at];
    if (character === escape?.value) at++;
    else if (character === '%' || character === '_') wildcards += character;
  }
  // It compares the ends of the text for one `%`, and uses a regular expression for anything more.
  return wildcards === '' || wildcards === '%'
    ? undefined
    : differs(
        'does not let this pattern match across a line end',
        'It matters only for values of several lines.',
      );
}

function ofArithmetic(node: Arithmetic, parent: Expression | undefined): Objection | undefined {
  switch (node.operator) {
    case '+':
      return mayJoinText(node, parent)
        ? differs(
            'does not join strings with `+`, and gives null',
            'If strings are meant, compare each by itself.',
          )
        : undefined;
    case '%':
      return mayBeFloat(node.left) || mayBeFloat(node.right)
        ? differs(
            'gives null for `%` on a double, even a whole one such as 4.0',
            'Have the sender use an integer type, and keep `/` and decimal points out of the operands.',
          )
        : undefined;
    case '*':
      return !isFloat(node) && magnitudeOf(node) >= 2 ** 63
        ? differs(
            'has integers beyond 64 bits, where we give NaN',
            'It matters only for huge products.',
          )
        : undefined;
    default:
      return undefined;
  }
}

/** A sum that may be of numbers matters as text only where it meets text. */
function mayJoinText(sum: Arithmetic, parent: Expression | undefined): boolean {
  if (sum.type === STRING) return true;
  const meetsText = siblingsOf(sum, parent).some(({ type }) => type & STRING);
  return (sum.type & STRING) !== 0 && parent?.kind !== 'arithmetic' && meetsText;
}

function ofComparison(node: Comparison | In, isNegated: boolean): Objection | undefined {
  if (isNegated === (node.kind === 'comparison' && node.comparator === '<>')) return undefined;
  if (hasFixedKind(node) && (node.kind === 'comparison' || node.items.every(isConstant)))
    return undefined;
  return differs(
    'can match a negated comparison on a value of another kind or an absent item, and never on NaN',
    'It matters only if senders mix types.',
  );
}

function ofField({ place: { section, name }, steps }: Field, text: string): Objection | undefined {
  const isReadable =
    section === 'application_properties' ||
    section === 'properties' ||
    (section === 'header' && name === 'priority');
  if (!isReadable)
    return refuses(
      'annotations, the footer, and header fields but priority',
      'Use an application property.',
    );
  if (steps.length > 0) return refuses('nested values', 'Use a property of its own.');
  if (FUNCTION_NAMES.test(text))
    return refuses("a function's name as a property's", `Write [${text}].`);
  if (text.includes('[') && !text.startsWith('['))
    return refuses('a section before a name in brackets', CANONICAL);
  const prefixes = [`${section}.`, `${SECTION_LETTERS[section]}.`, ''];
  const isPlain = text.startsWith('[') || prefixes.some((prefix) => text === prefix + name);
  return isPlain ? undefined : refuses('field names with hyphens or in camel case', CANONICAL);
}
