/** Other tools' operators and functions, and how a dialect says the same. */
import { quote } from '../diagnostics/quote.js';
import type { Dialect } from './dialect.js';
import { spellText } from './literals.js';

/** The operands as they were written, where those are known. */
export interface Operands {
  readonly subject?: string;
  readonly text?: string;
  /** Whether a NOT stands before the operator, so that a replacement must have it too. */
  readonly isNegated?: boolean;
}

export interface Rewording {
  readonly hint: string;
  /** What to write for the operator, with any NOT before it. */
  readonly operator?: string;
  /** What to write for the operator and its operands. */
  readonly clause?: string;
}

type Advice = (operands: Required<Operands>, dialect: Dialect) => string | Rewording;

export const BODY_IS_UNREAD =
  'Only the event dialect reads a body, and only as JSON or as text. Otherwise, have the sender copy the value into a property.';

export const ACTION_IS_NO_FILTER =
  "SET and REMOVE belong to a Service Bus rule's action, which changes a message. Give the rule's filter alone.";

const startsWith: Advice = (operands) => asClause(like(operands, [operands.text, '']));
const endsWith: Advice = (operands) => asClause(like(operands, ['', operands.text]));

const contains: Advice = (operands, dialect) =>
  `For part of a string, write ${quote(like(operands, ['', operands.text, '']))}. ${listAdvice(operands, dialect)}`;

const ignoresCase: Advice = ({ subject, text, isNegated }, { functions }) => {
  const operator = negated('LIKE', isNegated);
  return functions.has('LOWER')
    ? asClause(
        `LOWER(${subject}) ${operator} ${spellText(text.toLowerCase())}`,
        'LIKE is case-sensitive. ',
      )
    : `LIKE is case-sensitive. Only the amqp dialect has \`LOWER(x) ${operator} …\`.`;
};

const noRegex: Advice = ({ isNegated }) =>
  `There are no regular expressions: use ${negated('LIKE', isNegated)}, with % for any run and _ for one character.`;

const writing =
  (operator: string, opposite = operator): Advice =>
  ({ isNegated }) => {
    const meant = isNegated ? opposite : operator;
    return { hint: `Write \`${meant}\`.`, operator: meant };
  };

const exclusiveOr: Advice = ({ isNegated }) =>
  `Write \`${isNegated ? '(a AND b) OR NOT (a OR b)' : '(a OR b) AND NOT (a AND b)'}\`.`;

function asClause(clause: string, lead = ''): Rewording {
  return { hint: `${lead}Write ${quote(clause)}.`, clause };
}

/** By words in upper case, without underscores. */
const ADVICE: readonly (readonly [RegExp, Advice])[] = [
  [/^(CONTAINS?|INCLUDES?|HAS)$/, contains],
  [/^(ANY|SOME|MEMBER|ARRAYCONTAINS)$/, listAdvice],
  [
    /^(LEN(GTH)?|SIZE|COUNT|CARDINALITY|(CHAR|ARRAY)LENGTH)$/,
    (_, dialect) => inEvents('LENGTH(x)', dialect),
  ],
  [/^(TO)?NUMBER$/, (_, dialect) => inEvents('NUMBER(x)', dialect)],
  [/^META$/, (_, dialect) => inEvents("META('topic')", dialect)],
  [/^((STARTS|BEGINS)(WITH)?|HASPREFIX)$/, startsWith],
  [/^(ENDS(WITH)?|HASSUFFIX)$/, endsWith],
  [/^ILIKE$/, ignoresCase],
  [/^(REGEXP?(LIKE)?|RLIKE|MATCH(ES)?|SIMILAR|GLOB)$/, noRegex],
  [/^(XPATH|XQUERY|JSONPATH)$/, () => BODY_IS_UNREAD],
  [/^XOR$/, exclusiveOr],
  [/^(EQ|EQUALS?)$/, writing('=', '<>')],
  [/^NEQ?$/, writing('<>', '=')],
  [/^GT$/, writing('>', '<=')],
  [/^(GE|GTE)$/, writing('>=', '<')],
  [/^LT$/, writing('<', '>=')],
  [/^(LE|LTE)$/, writing('<=', '>')],
  [/^MOD$/, writing('%')],
];

export function operatorAdvice(
  word: string,
  dialect: Dialect,
  { subject = 'x', text = 'text', isNegated = false }: Operands = {},
): Rewording | undefined {
  const whole = word.toUpperCase().replaceAll('_', '');
  // As in `NOT_CONTAINS` and `notEquals`.
  const plain = whole.replace(/^NOT/, '');
  const operands = { subject, text, isNegated: isNegated !== (plain !== whole) };
  const advice = ADVICE.find(([words]) => words.test(plain))?.[1](operands, dialect);
  return typeof advice === 'string' ? { hint: advice } : advice;
}

export function listAdvice(
  { subject, text, isNegated }: Required<Operands>,
  dialect: Dialect,
): string {
  const search = inEvents(`${spellText(text)} ${negated('IN', isNegated)} ${subject}`, dialect);
  if (dialect.hasQuantifiers) return `${search.slice(0, -1)} to search a list.`;
  if (!dialect.hasNestedValues) return `${noNestedValues(dialect)} ${search}`;
  const test = `${spellText(text)} ${negated('IN', isNegated)} (${subject}[0], ${subject}[1])`;
  return `No operator here searches a list, so name its positions: ${quote(test)}. ${search}`;
}

/** Advice to write what only the event dialect has. */
export function inEvents(text: string, { hasQuantifiers }: Dialect): string {
  return `${hasQuantifiers ? 'Write' : 'The event dialect has'} ${quote(text)}.`;
}

export const QUANTIFIER_FORM = 'SOME x IN list SATISFIES x.qty > 2 END';

export function negated(operator: string, isNegated: boolean): string {
  return isNegated ? `NOT ${operator}` : operator;
}

export function noNestedValues({ name }: Dialect): string {
  return `The ${name} dialect cannot look inside a list or map; the amqp dialect can.`;
}

/** The parts are literal, and any run lies between them. */
function like({ subject, isNegated }: Required<Operands>, parts: readonly string[]): string {
  const pattern = parts.map((part) => part.replace(/[%_!]/g, '!$&')).join('%');
  const escape = pattern.includes('!') ? " ESCAPE '!'" : '';
  return `${subject} ${negated('LIKE', isNegated)} ${spellText(pattern)}${escape}`;
}
