/** The word that a cursor is in, and what stands before it. */
import type { Dialect } from '../dialects/dialect.js';
import { type Lexeme, lexemesOf } from '../front/parse/lexemes.js';
import type { Span } from '../tree/span.js';

export interface Word {
  /** Undefined if nothing of it is typed yet. A run is a number, or a name that still lacks its quotes. */
  readonly kind: Lexeme['kind'] | 'run' | undefined;
  /** Up to the cursor, without an opening quote. */
  readonly typed: string;
  /** Up to the cursor, or to a closing quote. */
  readonly span: Span;
  /** The letters straight after the cursor, which may be its own or the next word's. */
  readonly tail: string;
  readonly before: readonly Lexeme[];
}

const REST_OF_NAME = /^[\p{L}\p{N}\p{M}_$]*/u;
const REST_OF_RUN = /^[^\s=<>!(),'"[\]]*/;

/** Such as `detail-t` or `-1`, then such as `order.t` or `2.`, and last such as `first n`. */
const RUN = /[^\s=<>!(),'"[\].]+$/;
const DOTTED_RUN = /[^\s=<>!(),'"[\]]+$/;
const TWO_WORDS = /[\p{L}\p{N}_]+ [\p{L}\p{N}_]+$/u;

const LONGEST_RUN = 100;

/**
 * The ways to read what is being typed, the likeliest first. None in a comment, or after a closing quote.
 * What follows the cursor may be anything, so it is not lexed.
 */
export function wordsAt(text: string, offset: number, dialect: Dialect): Word[] {
  const lexemes = lexemesOf(text.slice(0, offset), dialect);
  const last = lexemes.at(-1)?.span.end === offset ? lexemes.at(-1) : undefined;
  const earlier = lexemes.filter(({ kind }) => kind !== 'comment');
  const rest = text.slice(offset);
  const wordFrom = (start: number, kind: Word['kind']): Word => ({
    kind,
    typed: text.slice(start, offset),
    span: { start, end: offset },
    tail: (kind === 'run' ? REST_OF_RUN : REST_OF_NAME).exec(rest)?.[0] ?? '',
    before: earlier.filter(({ span }) => span.start < start),
  });
  if (last?.isOpen) {
    if (last.kind === 'comment') return [];
    const span = { ...last.span, end: offset + lengthToClose(last.text.charAt(0), rest) };
    return [{ ...wordFrom(span.start, last.kind), typed: last.text.slice(1), span, tail: '' }];
  }
  if (last === undefined || last.kind === 'comment') return [wordFrom(offset, undefined)];
  const isName = last.kind === 'name' || last.kind === 'keyword';
  const plain =
    isName || last.text.startsWith('@')
      ? [wordFrom(last.span.start, isName ? 'name' : 'parameter')]
      : last.kind === 'symbol'
        ? [wordFrom(offset, undefined)]
        : [];
  const lead = text.slice(Math.max(0, offset - LONGEST_RUN), offset);
  const runOf = (pattern: RegExp): Word[] => {
    const start = offset - (pattern.exec(lead)?.[0].length ?? 0);
    const isNew = start !== plain[0]?.span.start || plain[0].kind === 'parameter';
    return isNew && earlier.some(({ span }) => span.start === start)
      ? [wordFrom(start, 'run')]
      : [];
  };
  const spaced = earlier.at(-2)?.kind === 'name' ? runOf(TWO_WORDS) : [];
  return [...spaced, ...runOf(RUN), ...plain, ...runOf(DOTTED_RUN)];
}

/** 0 if the marks in the rest pair up with each other, so that none of them closes this one. */
function lengthToClose(opener: string, rest: string): number {
  const closer = opener === '[' ? ']' : opener;
  if (opener === '[') return /^[^[\]\n]*\]/.exec(rest)?.[0].length ?? 0;
  if (rest.split(closer).length % 2 === 1) return 0;
  let at = rest.indexOf(closer);
  while (rest[at + 1] === closer) at = rest.indexOf(closer, at + 2);
  return at + 1;
}
