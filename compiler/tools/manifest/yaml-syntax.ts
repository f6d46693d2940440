/** The YAML library's errors, with hints for those who write filters. */
import type { Document, LineCounter } from 'yaml';
import { printable } from '../../diagnostics/quote.js';
import { MOST_DIAGNOSTICS } from '../../diagnostics/warnings.js';
import { misindentedLines, type SyntaxProblem } from './yaml-indentation.js';

export const QUOTING_HINT =
  'A filter that starts with a quote, [, @ or !, or holds ": " or " #", needs YAML\'s quoting: write >- and put the filter on the next line.';

const INDENTATION_CODES = [
  'BAD_INDENT',
  'BLOCK_AS_IMPLICIT_KEY',
  'MULTILINE_IMPLICIT_KEY',
  'UNEXPECTED_TOKEN',
  'MISSING_CHAR',
];

export const TOO_DEEP = [
  'This nests too deeply.',
  'Use fewer levels of lists, maps and aliases.',
] as const;

/** Undefined unless indentation is at fault. The library's errors are then only about its effects. */
export function indentationProblems(
  text: string,
  { errors: [first] }: Document,
): SyntaxProblem[] | undefined {
  if (first === undefined || !INDENTATION_CODES.includes(first.code)) return undefined;
  const lines = misindentedLines(text);
  if (lines[0] === undefined) return undefined;
  // The library points at the line itself, or at the start of the value that it seems to continue.
  const [[start], { offset }] = [first.pos, lines[0]];
  const isCause = start <= offset + 1 && !/:\s/.test(text.slice(start, offset));
  return isCause ? lines.slice(0, MOST_DIAGNOSTICS) : undefined;
}

/** The first of each line. */
export function syntaxProblems(
  text: string,
  { errors, warnings }: Document,
  lines: LineCounter,
  hasOwnTags: boolean,
): SyntaxProblem[] {
  const byLine = new Map<number, SyntaxProblem>();
  for (const {
    pos: [offset],
    message,
    code,
  } of [...errors, ...warnings]) {
    const { line } = lines.linePos(offset);
    if (byLine.has(line) || (hasOwnTags && code === 'TAG_RESOLVE_FAILED')) continue;
    const [told, hint] =
      code === 'RESOURCE_EXHAUSTION'
        ? TOO_DEEP
        : [`${printable(message)}.`, hintFor(text, code, offset)];
    byLine.set(line, { offset, message: told, hint });
  }
  return [...byLine.values()];
}

function hintFor(text: string, code: string, at: number): string {
  if (code === 'TAB_AS_INDENT') return 'Indent with spaces.';
  if (/^```/m.test(text)) return 'Remove the lines that start with ```, which are Markdown.';
  const nearby = text.slice(Math.max(0, at - 80), at + 80);
  return nearby.includes('\u00a0')
    ? 'Replace the no-break space near here with a plain one.'
    : QUOTING_HINT;
}
