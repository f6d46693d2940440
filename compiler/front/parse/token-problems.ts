/** Errors in single tokens, with hints for what the writer probably meant. */
import type { Token } from 'antlr4ts';
import type { Problem } from '../../diagnostics/diagnostic.js';
import {
  type Advice,
  adviceOf,
  type Correction,
  replacing,
  replacingByWord,
} from '../../diagnostics/edit.js';
import { excerpt, quote } from '../../diagnostics/quote.js';
import type { Dialect } from '../../dialects/dialect.js';
import { spellText } from '../../dialects/literals.js';
import type { Span } from '../../tree/span.js';
import { spanOf, textOf } from './tokens.js';

type Mend = (text: string, span: Span) => Correction;

const by =
  (symbol: string): Mend =>
  (_, span) =>
    replacing(span, symbol);
const byWord =
  (word: string): Mend =>
  (text, span) =>
    replacingByWord(text, span, word);

const HINTS_BY_SYMBOL: readonly (readonly [RegExp, string, Mend?])[] = [
  [/^===?$/, 'Write `=` to compare.', by('=')],
  [/^(!==|≠)$/, 'Write `<>` for "not equal".', by('<>')],
  [/^(=>|≥)$/, 'Write `>=`.', by('>=')],
  [/^(=<|≤)$/, 'Write `<=`.', by('<=')],
  [/^=?~$/, "There are no regular expressions: use LIKE, as in `name LIKE 'a%'`."],
  [/^&&?$/, 'Write `AND`.', byWord('AND')],
  [/^\|\|?$/, 'Write `OR`. To join strings, write `+`.', byWord('OR')],
  [/^!$/, 'Write `NOT`.', byWord('NOT')],
  [/^;$/, 'A filter is one condition, with no semicolon after it.', withoutLastSemicolon],
  [
    /^[‘’“”„‚´«»]$/,
    "This is a curly quote, as word processors make. Write a straight one: '",
    withStraightQuotes,
  ],
  [/^[–—−]$/, 'This is a typographic dash. Write a plain minus: -', by('-')],
  [/^\\$/, "A backslash escapes nothing. Double a quote to embed it, as in 'it''s'."],
  [/^[?@]$/, 'A parameter is an @ and a name, as in `@color`.'],
  [/^[{}]$/, 'Group with round brackets. For a value from the program, use a parameter: `@color`.'],
  [
    /^[\p{Z}\p{Cc}\p{Cf}]$/u,
    'This character is invisible. Delete it, or type a plain space.',
    withoutInvisible,
  ],
];

const NOTHING_MORE = /\s*$/y;

function withoutLastSemicolon(text: string, span: Span): Correction {
  NOTHING_MORE.lastIndex = span.end;
  return NOTHING_MORE.test(text) ? replacing(span, '') : {};
}

/** To the next quote that ends a word, as one inside a word is an apostrophe. */
const REST_OF_QUOTATION = /([^\n]{0,200}?)[‘’“”´«»'"](?![\p{L}\p{N}])/uy;

function withStraightQuotes(text: string, { start, end }: Span): Correction {
  REST_OF_QUOTATION.lastIndex = end;
  const inner = REST_OF_QUOTATION.exec(text)?.[1];
  const isOpening = !/[\p{L}\p{N}]/u.test(text.charAt(start - 1));
  return inner !== undefined && isOpening
    ? replacing({ start, end: REST_OF_QUOTATION.lastIndex }, spellText(inner))
    : {};
}

function withoutInvisible(text: string, span: Span): Correction {
  return replacing(span, /\p{Z}/u.test(text.charAt(span.start)) ? ' ' : '');
}

export function syntaxError(message: string, span: Span, advice: string | Advice): Problem {
  return { code: 'syntax', message, span, ...adviceOf(advice) };
}

function unexpectedSymbol(symbol: string, text: string, span: Span, fallback: Advice): Problem {
  const [, hint, mend] = HINTS_BY_SYMBOL.find(([pattern]) => pattern.test(symbol)) ?? [];
  const advice = hint === undefined ? fallback : { hint, ...mend?.(text, span) };
  const codePoint = (symbol.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
  const shown = /^[\p{Z}\p{C}]$/u.test(symbol) ? `The character U+${codePoint}` : quote(symbol);
  return syntaxError(`${shown} means nothing here.`, span, advice);
}

export function strayToken(token: Token, text: string, dialect: Dialect): Problem {
  const symbol = textOf(token);
  if (symbol === "'" || symbol === '"') {
    const span = { start: token.startIndex, end: text.length };
    const hint = `Close it with a straight ${symbol}. To embed the quote, double it: 'it''s'.`;
    const curly = text.slice(span.start).search(/[’”](?![\p{L}\p{N}])/u);
    const closer = { start: span.start + curly, end: span.start + curly + 1 };
    const correction = curly < 0 ? {} : replacing(closer, symbol);
    return syntaxError('This quote is never closed.', span, { hint, ...correction });
  }
  const quoting = `Write a string as 'text', and a name with odd characters as ${dialect.quoteName('my name')}.`;
  return unexpectedSymbol(symbol, text, spanOf(token), { hint: quoting });
}

export function badNameCharacter(
  text: string,
  at: number,
  nameSpan: Span,
  dialect: Dialect,
): Problem {
  const name = text.slice(nameSpan.start, nameSpan.end);
  const symbol = String.fromCodePoint(text.codePointAt(at) ?? 0);
  const inEvents = /[$_]/.test(symbol) ? ' The event dialect takes it as it is.' : '';
  const hint = `If it is part of a name, quote the name: ${excerpt(dialect.quoteName(name))}.${inEvents}`;
  const isParameter = text[nameSpan.start - 1] === '@';
  const quoting = replacing(nameSpan, isParameter ? undefined : dialect.quoteName(name));
  return unexpectedSymbol(
    symbol,
    text,
    { start: at, end: at + symbol.length },
    { hint, ...quoting },
  );
}

export function brokenName(open: Token): Problem {
  const hint = 'End the name with `]`. Inside it, write `[[` and `]]` for brackets.';
  return syntaxError('This bracketed name is never closed.', spanOf(open), hint);
}

export function openComment(span: Span): Problem {
  return syntaxError('This comment is never closed.', span, 'End it with `*/`.');
}

/** A token of another dialect. */
export function foreignToken(token: Token, text: string, dialect: Dialect): Problem {
  const symbol = textOf(token);
  const advice =
    symbol === '!='
      ? 'Write `<>`'
      : `Quote a name that has odd characters, as in ${dialect.quoteName('order.type')}`;
  const message = `The ${dialect.name} dialect has no ${quote(symbol)}.`;
  const before = text.slice(Math.max(0, token.startIndex - 8), token.startIndex);
  const hint =
    symbol === '.' && /\b(body|payload|value)$/.test(before)
      ? 'It cannot see the payload either. Use the event dialect, in which a path into that starts with `body.`.'
      : `${advice}, or use the amqp dialect.`;
  const span = spanOf(token);
  return syntaxError(message, span, {
    hint,
    ...replacing(span, symbol === '!=' ? '<>' : undefined),
  });
}
