/** Finds the lines whose indentation is behind an error of YAML's, which often points at the line before. */
import type { Edit } from '../../diagnostics/edit.js';
import { quote } from '../../diagnostics/quote.js';

export interface SyntaxProblem {
  readonly offset: number;
  readonly message: string;
  readonly hint: string;
  readonly edit?: Edit;
}

interface Line {
  readonly start: number;
  readonly indent: number;
  /** Where its key stands, after any dash. */
  readonly column: number;
  readonly name: string | undefined;
  readonly value: string;
}

/** A column at which keys, or the dashes of a list, line up. */
interface Level {
  readonly column: number;
  readonly name: string | undefined;
}

const LINE = /^( *)(?=[^\s#])(- +)?(?:("[^"\n]*"|'[^'\n]*'|[^\s'"#[{][^\s'"]*):(?: +|$))?(.*)/gm;

/** Nothing but an anchor, a tag or a comment, so that the value is on the lines below. */
const NO_VALUE = /^(?:[&!]\S*(?:\s+|$))*(?:#.*)?$/;
const BLOCK_HEADER = /^(?:[&!]\S*\s+)*[|>][-+\d]*\s*(?:#.*)?$/;

export function misindentedLines(text: string): SyntaxProblem[] {
  const lines = entryLinesOf(Array.from(text.matchAll(LINE), lineOf));
  const found: SyntaxProblem[] = [];
  const levels: Level[] = [];
  let mayNest = true;
  for (const [at, line] of lines.entries()) {
    const { indent, column, name, value } = line;
    const innermost = levels.at(-1);
    const isNested = indent > (innermost?.column ?? -1);
    if (innermost && (isNested ? !mayNest : !levels.some((level) => level.column === indent))) {
      const standsAlone = (lines[at + 1]?.indent ?? 0) <= Math.max(indent, innermost.column);
      const isWhole = standsAlone && column === indent && !BLOCK_HEADER.test(value);
      found.push(misindented(line, peerOf(line, levels), isWhole && !NO_VALUE.test(value)));
      // What lies below it would be reported for its fault.
      if (!isWhole || NO_VALUE.test(value)) break;
      continue;
    }
    while ((levels.at(-1)?.column ?? -1) >= indent) levels.pop();
    if (column > indent) levels.push({ column: indent, name: undefined });
    if (name !== undefined) levels.push({ column, name });
    mayNest = NO_VALUE.test(value);
  }
  return found;
}

function lineOf({
  index,
  1: indent = '',
  2: dash = '',
  3: name,
  4: value = '',
}: RegExpExecArray): Line {
  return { start: index, indent: indent.length, column: indent.length + dash.length, name, value };
}

/** Without the lines of a block of text, and those between brackets, which may stand anywhere. */
function entryLinesOf(lines: readonly Line[]): Line[] {
  let [brackets, textIndent] = [0, Infinity];
  return lines.filter(({ indent, column, name, value }, at) => {
    if (indent >= textIndent) return false;
    const isInBrackets = brackets > 0;
    const marks = isInBrackets || /^[[{]/.test(value) ? value.replace(/"[^"]*"|'[^']*'/g, '') : '';
    brackets += marks.split(/[[{]/).length - marks.split(/[\]}]/).length;
    textIndent = BLOCK_HEADER.test(value)
      ? Math.max(indent + 1, lines[at + 1]?.indent ?? 0)
      : Infinity;
    return !isInBrackets && (name !== undefined || column > indent);
  });
}

/** The level of its own kind that is nearest, and of two the inner. */
function peerOf({ indent, column }: Line, levels: readonly Level[]): Level {
  const alike = levels.filter(({ name }) => (name === undefined) === column > indent);
  const distance = (level: Level): number => Math.abs(level.column - indent);
  // A line that is indented at all is not meant for the top.
  const inner = alike.filter((level) => level.column > 0);
  const [choices = levels] = [inner, alike].filter(({ length }) => length > 0);
  return choices.reduce((best, level) => (distance(level) <= distance(best) ? level : best));
}

function misindented(
  { start, indent, column, name }: Line,
  peer: Level,
  isWhole: boolean,
): SyntaxProblem {
  const subject = name === undefined || column > indent ? 'This item' : quote(name);
  const other = peer.name === undefined ? 'the item' : quote(peer.name);
  const spaces = `${peer.column} space${peer.column === 1 ? '' : 's'}`;
  const offset = start + indent;
  return {
    offset,
    message: `${subject} is indented ${indent > peer.column ? 'further' : 'less far'} than ${other} before it.`,
    hint: `Entries of one map or list line up. Indent it by ${spaces}.`,
    edit: isWhole ? { span: { start, end: offset }, text: ' '.repeat(peer.column) } : undefined,
  };
}
