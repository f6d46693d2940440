/** Words an error in the order of tokens, from the token that the parser stopped at. */
import { Token } from 'antlr4ts/Token.js';
import { FilterLexer } from '../../../generated/parser/FilterLexer.js';
import type { Problem } from '../../diagnostics/diagnostic.js';
import { type Advice, replacing } from '../../diagnostics/edit.js';
import { nearest } from '../../diagnostics/nearest.js';
import { excerpt, quote } from '../../diagnostics/quote.js';
import type { Dialect } from '../../dialects/dialect.js';
import { negated, operatorAdvice, QUANTIFIER_FORM } from '../../dialects/foreign-operators.js';
import { spanning } from '../../tree/span.js';
import { syntaxError } from './token-problems.js';
import { endsOperand, isKeyword, spanOf, textOf, unquote } from './tokens.js';

interface Stop {
  readonly found: Token;
  readonly previous: Token | undefined;
  readonly before: readonly Token[];
  readonly after: readonly Token[];
  readonly dialect: Dialect;
}

type Reading = readonly [expected: string, advice: string | Advice];

const OPERATOR_WORDS = ['AND', 'OR', 'NOT', 'LIKE', 'ESCAPE', 'BETWEEN', 'IN', 'IS'];

export function unexpectedToken(
  tokens: readonly Token[],
  index: number,
  dialect: Dialect,
): Problem {
  const found = tokens[index] as Token;
  const [before, after] = [tokens.slice(0, index), tokens.slice(index + 1)];
  const stop = { found, previous: before.at(-1), before, after, dialect };
  const [expected, advice] =
    inQuantifier(stop) ?? afterKeyword(stop) ?? afterOperand(stop) ?? beforeOperand(stop);
  const met = found.type === Token.EOF ? 'the filter ends' : `found ${quote(textOf(found))}`;
  return syntaxError(`Expected ${expected}, but ${met}.`, spanOf(found), advice);
}

/** Only the event dialect has these tokens. */
function inQuantifier({ found, previous, before, dialect }: Stop): Reading | undefined {
  const form = `Write \`${QUANTIFIER_FORM}\`.`;
  const last = (...types: number[]): number =>
    before.findLastIndex(({ type }) => types.includes(type));
  const count = (type: number): number => before.filter((token) => token.type === type).length;
  const start = last(FilterLexer.SOME, FilterLexer.EVERY);
  if (previous?.type === FilterLexer.IN_LIST)
    return [
      'a list',
      "Name a list, as in `'vip' IN tags`, or put values in round brackets: `x IN (1, 2)`.",
    ];
  if (start >= 0 && start === before.length - 1)
    return ['a name for each item', `${form} ${reservedHint(previous as Token, dialect)}`];
  if (start > last(FilterLexer.SATISFIES))
    return [start > last(FilterLexer.IN_LIST) ? 'IN and a path' : 'SATISFIES', form];
  const isOpen = count(FilterLexer.SATISFIES) > count(FilterLexer.END);
  const isBracketOpen = (innermostOpen(before) ?? -1) > start;
  const ends = found.type === Token.EOF || found.type === FilterLexer.CLOSE;
  return isOpen && ends && !isBracketOpen && endsOperand(previous) ? ['END', form] : undefined;
}

function afterKeyword(stop: Stop): Reading | undefined {
  const { found, previous, before, dialect } = stop;
  const earlier = before.at(-2);
  const followsNot = previous?.type === FilterLexer.NOT;
  if (previous?.type === FilterLexer.IS || (followsNot && earlier?.type === FilterLexer.IS)) {
    return ['NULL', 'IS goes only with NULL or NOT NULL. Compare other values with `=` or `<>`.'];
  }
  if (followsNot && endsOperand(earlier)) {
    const expected = dialect.reserved.has('BETWEEN') ? 'IN, LIKE or BETWEEN' : 'IN or LIKE';
    return [expected, wordHint(stop) ?? 'Write `x <> 1`, `x IS NOT NULL` or `NOT (condition)`.'];
  }
  switch (previous?.type) {
    case FilterLexer.IN: {
      const operator = negated('IN', earlier?.type === FilterLexer.NOT);
      return ['`(`', `List the values in round brackets: \`color ${operator} ('red', 'blue')\`.`];
    }
    case FilterLexer.EXISTS:
      return ['`(`', `Write \`EXISTS(name)\`. ${reservedHint(previous, dialect)}`];
    case FilterLexer.DOT:
      return ['a name', isKeyword(found) ? asName(found, dialect) : pathHint(dialect)];
    case FilterLexer.COLON:
      return ["a function's name", 'A colon is for `vendor:name(…)`. Compare with `=`.'];
    default:
      return undefined;
  }
}

function afterOperand(stop: Stop): Reading | undefined {
  const { found, previous, before } = stop;
  if (previous === undefined || !endsOperand(previous)) return undefined;
  if (before.at(-2)?.type === FilterLexer.COLON) {
    return ['`(`', 'A colon is for `vendor:name(…)`. Compare with `=`.'];
  }
  const open = innermostOpen(before);
  if (open !== undefined && before[open - 1]?.type === FilterLexer.EXISTS) {
    return ['`)`', 'EXISTS takes one field, as in `EXISTS(color)`.'];
  }
  const closer = open !== undefined && before[open]?.type !== FilterLexer.OPEN ? '`]`' : '`)`';
  const lastWord = before.findLastIndex(
    ({ type }) => type === FilterLexer.BETWEEN || type === FilterLexer.AND,
  );
  if (before[lastWord]?.type === FilterLexer.BETWEEN) {
    const operator = negated('BETWEEN', before[lastWord - 1]?.type === FilterLexer.NOT);
    return ['AND', `Write \`x ${operator} 1 AND 9\`.`];
  }
  switch (found.type) {
    case Token.EOF:
      return [closer, 'A bracket is still open.'];
    case FilterLexer.CLOSE:
    case FilterLexer.CLOSE_BRACKET:
      return open === undefined
        ? ['an operator', 'This bracket closes nothing.']
        : [closer, 'The brackets do not pair up.'];
    case FilterLexer.COMPARATOR:
    case FilterLexer.IS:
    case FilterLexer.IN:
    case FilterLexer.LIKE:
      return ['AND or OR', 'Comparisons do not chain. Write `1 < x AND x < 9`.'];
    case FilterLexer.COMMA:
      return ['an operator', 'Join conditions with AND or OR. A number takes a point: `1000.5`.'];
    default:
      return ['an operator', operatorHint(stop, previous)];
  }
}

function operatorHint(stop: Stop, previous: Token): string | Advice {
  const { found, dialect } = stop;
  if (/^(SELECT|WHERE)$/i.test(textOf(previous))) {
    return 'A filter is the condition alone, without SELECT or WHERE.';
  }
  const touches = previous.stopIndex + 1 === found.startIndex;
  if (touches && previous.type === FilterLexer.NUMBER) {
    const word = textOf(previous) + textOf(found);
    return `A name that starts with a digit needs quoting: ${excerpt(dialect.quoteName(word))}. A string needs single quotes.`;
  }
  if (touches && previous.type === FilterLexer.STRING) {
    return "To embed a quote in a string, double it: 'it''s'.";
  }
  return (
    wordHint(stop) ??
    `Join conditions with AND or OR. Quote a string as 'two words', a name as ${dialect.quoteName('two words')}.`
  );
}

function beforeOperand({ found, previous, before, dialect }: Stop): Reading {
  const opener = previous?.type === FilterLexer.OPEN ? before.at(-2)?.type : undefined;
  if (opener === FilterLexer.EXISTS) return ['a field', 'Write `EXISTS(color)`.'];
  if (opener === FilterLexer.IN) return ['a value', 'An IN list needs at least one value.'];
  if (found.type === FilterLexer.NOT) return ['a value', 'Put a NOT here in brackets: `(NOT x)`.'];
  if (found.type === FilterLexer.PERCENT || found.type === FilterLexer.STAR) {
    const operator = negated('LIKE', before.at(-2)?.type === FilterLexer.NOT);
    return ['a value', `A pattern is a string, with % for any run: \`${operator} 'abc%'\`.`];
  }
  const missing = previous
    ? `Something is missing after ${quote(textOf(previous))}.`
    : 'Start with a name or a value.';
  return ['a value', isKeyword(found) ? `${missing} ${reservedHint(found, dialect)}` : missing];
}

function wordHint({ found, before, after, dialect }: Stop): string | Advice | undefined {
  if (found.type !== FilterLexer.NAME) return undefined;
  const word = textOf(found).toUpperCase();
  const isNegated = before.at(-1)?.type === FilterLexer.NOT;
  if (word === 'BETWEEN')
    return `Only the jms and event dialects have BETWEEN. Write two comparisons: \`${isNegated ? 'x < 1 OR x > 9' : 'x >= 1 AND x <= 9'}\`.`;
  // The string may follow a second word, as in STARTS WITH.
  const string = after.slice(0, 2).find(({ type }) => type === FilterLexer.STRING);
  const field = fieldBefore(before);
  const operands = {
    subject: field?.map(textOf).join(''),
    text: string && unquote(textOf(string)),
    isNegated,
  };
  const keyword = nearest(word, OPERATOR_WORDS) ?? (word === 'RO' ? 'OR' : undefined);
  const advice = operatorAdvice(word, dialect, operands);
  if (advice === undefined) {
    const isOurs = keyword !== undefined && dialect.reserved.has(keyword);
    const correction = replacing(spanOf(found), isOurs ? keyword : undefined);
    return keyword && { hint: `Did you mean \`${keyword}\`?`, ...correction };
  }
  const { hint, operator, clause } = advice;
  const [first, last] = operator
    ? [isNegated ? before.at(-1) : found, found]
    : [field?.[0], string];
  return first && last
    ? { hint, ...replacing(spanning(spanOf(first), spanOf(last)), operator ?? clause) }
    : hint;
}

/** The names and dots that the tokens end with, before any NOT. */
function fieldBefore(tokens: readonly Token[]): Token[] | undefined {
  const end = tokens.findLastIndex(({ type }) => type !== FilterLexer.NOT) + 1;
  const lead = tokens.slice(0, end);
  const start =
    lead.findLastIndex(({ type }) => type !== FilterLexer.NAME && type !== FilterLexer.DOT) + 1;
  const field = lead.slice(start);
  return field[0]?.type === FilterLexer.NAME ? field : undefined;
}

function asName(keyword: Token, dialect: Dialect): Advice {
  const quoted = dialect.quoteName(textOf(keyword));
  return { hint: reservedHint(keyword, dialect), ...replacing(spanOf(keyword), quoted) };
}

function reservedHint(keyword: Token, dialect: Dialect): string {
  return `As a name, this reserved word needs quoting: ${dialect.quoteName(textOf(keyword))}.`;
}

function pathHint(dialect: Dialect): string {
  return `Write \`p.subject\`, or quote the name: \`m.${dialect.quoteName('x-opt-key')}\`.`;
}

/** The position of the last bracket that is still open. */
export function innermostOpen(tokens: readonly Token[]): number | undefined {
  const open: number[] = [];
  tokens.forEach(({ type }, index) => {
    if (type === FilterLexer.OPEN || type === FilterLexer.OPEN_BRACKET) open.push(index);
    else if (type === FilterLexer.CLOSE || type === FilterLexer.CLOSE_BRACKET) open.pop();
    else if (type === FilterLexer.NAME_AND_BRACKET) open.pop();
  });
  return open.at(-1);
}
