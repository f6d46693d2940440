/** The word that a cursor is in, and what stands before it. */
import type { Dialect } from '../dialects/dialect.js';
import { type Lexeme, lexemesOf } from '../front/parse/lexemes.js';
import type { Span } from '../tree/span.js';

export interface Word {
  /** Undefined if nothing of it is typed yet. */
  readonly kind: Lexeme['kind'] | undefined;
  /** Up to the cursor, without an opening quote. */
  readonly typed: string;
  /** With the part after the cursor. */
  readonly span: Span;
  readonly before: readonly Lexeme[];
}

const REST_OF_NAME = /^[\p{L}\p{N}\p{M}_$]*/u;

/** Undefined in a comment, and straight after a value. What follows the cursor may be anything, so it is not read. */
export function wordAt(text: string, offset: number, dialect: Dialect): Word | undefined {
  const lexemes = lexemesOf(text.slice(0, offset), dialect);
  const last = lexemes.at(-1)?.span.end === offset ? lexemes.at(-1) : undefined;
  const earlier = lexemes.filter(({ kind }) => kind !== 'comment');
  const rest = text.slice(offset);
  const endOfName = offset + (REST_OF_NAME.exec(rest)?.[0].length ?? 0);
  const wordOf = (
    { span: { start } }: Lexeme,
    kind: Word['kind'],
    typed: string,
    end: number,
  ): Word => ({
    kind,
    typed,
    span: { start, end },
    before: earlier.slice(0, -1),
  });
  if (last?.isOpen) {
    if (last.kind === 'comment') return undefined;
    const end = offset + lengthToClose(last.text.charAt(0), rest);
    return wordOf(last, last.kind, last.text.slice(1), end);
  }
  if (last?.kind === 'name' || last?.kind === 'keyword')
    return wordOf(last, 'name', last.text, endOfName);
  if (last?.text.startsWith('@')) return wordOf(last, 'parameter', last.text, endOfName);
  if (last && last.kind !== 'symbol' && last.kind !== 'comment') return undefined;
  return { kind: undefined, typed: '', span: { start: offset, end: endOfName }, before: earlier };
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
