import type { Span } from '../tree/span.js';
import { printable } from './quote.js';

const CONTEXT = 40;
const LONGEST_MARK = 80;
const DOUBLE_WIDTH =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\uFF01-\uFF60]/u;

/** The span's line, cut to a readable length, above a row of carets. */
export function draw(text: string, { start, end }: Span): string {
  if (text === '') return '';
  const lead = text.slice(Math.max(0, start - CONTEXT - 1), start).replace(/^[^]*\n/, '');
  const rest = text.slice(start, start + LONGEST_MARK + CONTEXT + 1).replace(/[\r\n][^]*/, '');
  const marked = rest.slice(0, Math.min(end - start, LONGEST_MARK));
  const trail = rest.slice(marked.length);
  const before = printable(lead.length > CONTEXT ? `…${lead.slice(1)}` : lead);
  const after = printable(trail.length > CONTEXT ? `${trail.slice(0, CONTEXT)}…` : trail);
  const carets = '^'.repeat(Math.max(1, widthOf(marked)));
  return `${before}${printable(marked)}${after}\n${' '.repeat(widthOf(before))}${carets}`;
}

function widthOf(text: string): number {
  let width = 0;
  for (const character of text) {
    if (!/\p{Mn}/u.test(character)) width += DOUBLE_WIDTH.test(character) ? 2 : 1;
  }
  return width;
}
