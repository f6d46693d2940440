import type { Token } from 'antlr4ts';
import { FilterLexer } from '../../../generated/parser/FilterLexer.js';
import type { Dialect } from '../../dialects/dialect.js';
import type { Span } from '../../tree/span.js';

export function spanOf(first: Token, last: Token = first): Span {
  return { start: first.startIndex, end: last.stopIndex + 1 };
}

export function textOf(token: Token): string {
  return token.text ?? '';
}

export function endsField(token: Token | undefined): boolean {
  const type = token?.type;
  return (
    type === FilterLexer.NAME ||
    type === FilterLexer.NAME_AND_BRACKET ||
    type === FilterLexer.CLOSE_BRACKET
  );
}

const OTHER_OPERAND_ENDS = new Set([
  FilterLexer.CLOSE,
  FilterLexer.NUMBER,
  FilterLexer.STRING,
  FilterLexer.DOUBLE_QUOTED,
  FilterLexer.PARAMETER,
  FilterLexer.TRUE,
  FilterLexer.FALSE,
  FilterLexer.NULL,
  FilterLexer.INF,
  FilterLexer.NAN,
  FilterLexer.END,
]);

export function endsOperand(token: Token | undefined): boolean {
  return token !== undefined && (endsField(token) || OTHER_OPERAND_ENDS.has(token.type));
}

export function isKeyword({ type }: Token): boolean {
  return type >= FilterLexer.AND && type <= FilterLexer.NAN;
}

/** A keyword that only some dialects reserve. */
export function mayBeName({ type }: Token): boolean {
  return type >= FilterLexer.BETWEEN && type <= FilterLexer.NAN;
}

export function unquote(quoted: string): string {
  const mark = quoted.charAt(0);
  const inner = quoted.slice(1, -1);
  return inner.includes(mark) ? inner.replaceAll(mark + mark, mark) : inner;
}

/** What a name in brackets or double quotes stands for. */
export function unquoteName(written: string, { doublesOpenBracket }: Dialect): string {
  if (!written.startsWith('[')) return unquote(written);
  const inner = written.slice(1, -1).replaceAll(']]', ']');
  return doublesOpenBracket ? inner.replaceAll('[[', '[') : inner;
}
