import { ANTLRInputStream } from 'antlr4ts/ANTLRInputStream.js';
import { Token } from 'antlr4ts/Token.js';
import type { CommonToken } from 'antlr4ts/CommonToken.js';
import { FilterLexer } from '../../../generated/parser/FilterLexer.js';
import type { Problem } from '../../diagnostics/diagnostic.js';
import { tooDeep, type Limits } from '../../diagnostics/limits.js';
import type { Reporter } from '../../diagnostics/reporter.js';
import type { Dialect } from '../../dialects/dialect.js';
import { DepthGauge } from './depth-gauge.js';
import { withForeignSyntax } from './foreign-syntax.js';
import {
  badNameCharacter,
  brokenName,
  foreignToken,
  openComment,
  strayToken,
} from './token-problems.js';
import { endsField, isKeyword, mayBeName, spanOf, textOf } from './tokens.js';

export const COMMENT = /--[^\r\n]*|\/\*[^]*?\*\//y;

const lexer = new FilterLexer(new ANTLRInputStream(''));

/** Takes the problem of a token that the dialect does not have. It may throw. */
export type Refuse = (problem: Problem, token: CommonToken) => void;

export type Note = (token: CommonToken, previous: Token | undefined) => void;

/** The tokens of the text in its dialect, up to and with the end of input. */
export function tokenize(
  reporter: Reporter,
  dialect: Dialect,
  limits: Limits,
  depth: number,
): Token[] {
  const { text } = reporter;
  const gauge = new DepthGauge();
  const refuse: Refuse = (problem) => {
    throw reporter.fatal(withForeignSyntax(problem, text, dialect));
  };
  return readTokens(text, dialect, refuse, (token, previous) => {
    if (depth + gauge.advance(token, previous) > limits.maxDepth)
      throw reporter.fatal(tooDeep(limits, spanOf(token)));
  });
}

/** It goes on after the end of a refused token, which `refuse` may move. */
export function readTokens(text: string, dialect: Dialect, refuse: Refuse, note: Note): Token[] {
  // Unlike CharStreams, this stream counts UTF-16 units, as spans do.
  lexer.inputStream = new ANTLRInputStream(text);
  const tokens: Token[] = [];
  for (;;) {
    const token = lexer.nextToken() as CommonToken;
    const previous = tokens.at(-1);
    if (dialect.hasComments && skipsComment(token, text)) continue;
    if (dialect.hasQuantifiers) retypeForEvents(token, previous as CommonToken | undefined);
    if (token.type === Token.EOF) {
      tokens.push(token);
      return tokens;
    }
    const problem = adapt(token, tokens, text, dialect);
    if (problem) {
      refuse(problem, token);
      lexer.inputStream.seek(token.stopIndex + 1);
    }
    note(token, previous);
    tokens.push(token);
  }
}

/** Makes a token the dialect's own, or says why the dialect has no such token. */
function adapt(
  token: CommonToken,
  before: readonly Token[],
  text: string,
  dialect: Dialect,
): Problem | undefined {
  if (mayBeName(token) && !dialect.reserved.has(textOf(token).toUpperCase())) {
    token.type = FilterLexer.NAME;
  }
  const start = token.startIndex;
  switch (token.type) {
    case FilterLexer.NAME: {
      const problem = problemInName(token, 0, text, dialect);
      joinHyphens(token, before, text, dialect);
      return problem;
    }
    case FilterLexer.PARAMETER:
      return problemInName(token, 1, text, dialect);
    case FilterLexer.DOUBLE_QUOTED:
      if (dialect.doubleQuotes === 'string') token.type = FilterLexer.STRING;
      break;
    case FilterLexer.OPEN_BRACKET:
    case FilterLexer.DOT:
      if (!dialect.hasPaths) return foreignToken(token, text, dialect);
      if (token.type !== FilterLexer.DOT && !endsField(before.at(-1))) {
        lexer.pushMode(FilterLexer.BRACKETED);
      }
      break;
    case FilterLexer.COMPARATOR:
      if (!dialect.hasBangEquals && textOf(token) === '!=')
        return foreignToken(token, text, dialect);
      break;
    case FilterLexer.SLASH:
      if (dialect.hasComments && text[start + 1] === '*')
        return openComment({ start, end: text.length });
      break;
    case FilterLexer.BROKEN_NAME:
      return brokenName(before.at(-1) as Token);
    case FilterLexer.STRAY:
      return strayToken(token, text, dialect);
  }
  return undefined;
}

function skipsComment({ type, startIndex }: Token, text: string): boolean {
  if (type !== FilterLexer.MINUS && type !== FilterLexer.SLASH) return false;
  COMMENT.lastIndex = startIndex;
  if (!COMMENT.test(text)) return false;
  lexer.inputStream.seek(COMMENT.lastIndex);
  return true;
}

/** An event's keys are not its filter's to choose, so after a dot `end` and `in` are names. */
function retypeForEvents(token: CommonToken, previous: CommonToken | undefined): void {
  if (previous?.type === FilterLexer.DOT && isKeyword(token)) token.type = FilterLexer.NAME;
  if (previous?.type === FilterLexer.IN && token.type !== FilterLexer.OPEN)
    previous.type = FilterLexer.IN_LIST;
}

function problemInName(
  token: Token,
  skip: number,
  text: string,
  dialect: Dialect,
): Problem | undefined {
  const name = textOf(token).slice(skip);
  if (/^[a-z]\w*$/i.test(name)) return undefined;
  const validLength = dialect.bareName.exec(name)?.[0].length ?? 0;
  if (validLength === name.length) return undefined;
  const span = { ...spanOf(token), start: token.startIndex + skip };
  return badNameCharacter(text, span.start + validLength, span, dialect);
}

/** Stretches a name over the hyphens of a known one, such as `p.content-type`. */
function joinHyphens(
  token: CommonToken,
  before: readonly Token[],
  text: string,
  dialect: Dialect,
): void {
  if (text[token.stopIndex + 1] !== '-') return;
  const followsDot = (back: number): boolean => before.at(back)?.type === FilterLexer.DOT;
  if (followsDot(-1) && (followsDot(-3) || before.at(-2)?.type !== FilterLexer.NAME)) return;
  const qualifier = followsDot(-1) ? before.at(-2)?.text : undefined;
  const length = dialect.hyphenatedNameAt?.(text, token.startIndex, qualifier);
  if (length === undefined) return;
  token.stopIndex = token.startIndex + length - 1;
  lexer.inputStream.seek(token.startIndex + length);
}
