/** The tokens of a text that somebody is still typing. No mistake in it ends the reading. */
import type { Token } from 'antlr4ts';
import { FilterLexer } from '../../../generated/parser/FilterLexer.js';
import type { Problem } from '../../diagnostics/diagnostic.js';
import type { Dialect } from '../../dialects/dialect.js';
import { type Note, readTokens, type Refuse } from './tokenize.js';
import { textOf } from './tokens.js';

export interface Draft {
  /** With the end of input. */
  readonly tokens: readonly Token[];
  readonly problems: ReadonlyMap<Token, Problem>;
}

/** Other languages' spellings, read as what they stand for so that the rest of the text makes sense. */
function meaningOf(token: Token): number {
  const symbol = textOf(token);
  if (/^&&?$/.test(symbol)) return FilterLexer.AND;
  if (/^\|\|?$/.test(symbol)) return FilterLexer.OR;
  return /^[!=][=<>]+$/.test(symbol) ? FilterLexer.COMPARATOR : token.type;
}

/** `note` sees each token before the next is read, and may change its type. */
export function draftOf(text: string, dialect: Dialect, note: Note = () => {}): Draft {
  const problems = new Map<Token, Problem>();
  const refuse: Refuse = (problem, token) => {
    problems.set(token, problem);
    token.type = meaningOf(token);
    // A quote, a comment or a bracketed name that is never closed takes all the rest.
    const isOpen = token.type === FilterLexer.BROKEN_NAME || problem.span.end === text.length;
    if (isOpen) token.stopIndex = text.length - 1;
  };
  return { tokens: readTokens(text, dialect, refuse, note), problems };
}
