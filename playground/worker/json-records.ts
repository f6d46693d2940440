/** Cuts pasted JSON into records. Unlike a stream, it can be read twice, so a mistake spoils only its own. */
import { printable } from '../../compiler/diagnostics/quote.js';
import { isJsonObject, type JsonObject, parseJson } from '../../compiler/tools/messages/json.js';
import { RecordSplitter } from '../../compiler/tools/messages/record-splitter.js';

export interface ParsedRecord {
  readonly line: number;
  /** Of a record that is never closed: the last line that it has swallowed. */
  readonly lastLine?: number;
  readonly text: string;
  /** Either this or a problem. */
  readonly object?: JsonObject;
  readonly problem?: string;
}

export function jsonRecordsIn(lines: readonly string[]): ParsedRecord[] {
  const whole = recordsIn(lines, 0, lines.length);
  if (whole.every(({ object }) => object)) return whole;
  const starts = [0, ...openingLines(lines)];
  return starts
    .flatMap((start, index) => recordsIn(lines, start, starts[index + 1] ?? lines.length))
    .filter(({ line, problem }, at, all) => {
      const before = all[at - 1];
      return !(problem && before?.problem && before.line === line);
    });
}

/** Those that start with a brace, and no further to the right than the first record does. */
function openingLines(lines: readonly string[]): number[] {
  const column = lines.find((line) => line.includes('{'))?.indexOf('{') ?? 0;
  return lines.flatMap((line, index) => {
    const indent = line.search(/[^\s]/);
    return line[indent] === '{' && indent <= column + 1 ? index : [];
  });
}

const ENCODER = new TextEncoder();

function recordsIn(lines: readonly string[], from: number, to: number): ParsedRecord[] {
  const splitter = new RecordSplitter('document');
  const bytes = ENCODER.encode(lines.slice(from, to).join('\n'));
  const records = [...splitter.split(bytes), ...splitter.end()]
    // The array's opening bracket may lie before these lines.
    .filter(({ text }) => text !== ']')
    .map(({ line, text = '' }) => parsed(text, from + line));
  const rest = splitter.unfinished();
  if (rest?.what !== 'this record') return records;
  return [...records, unclosed(lines, from + rest.line, to)];
}

function unclosed(lines: readonly string[], line: number, to: number): ParsedRecord {
  const lastLine = line + lines.slice(line - 1, to).findLastIndex((each) => each.trim() !== '');
  const reach = lastLine > line ? `, so it runs on to line ${lastLine}` : '';
  const problem = `This JSON lacks a closing brace, bracket or quote${reach}.`;
  return { line, lastLine, text: lines[line - 1] as string, problem };
}

function parsed(text: string, line: number): ParsedRecord {
  try {
    const object = parseJson(text);
    if (isJsonObject(object)) return { line, text, object };
    return { line, text, problem: 'A message must be a JSON object, in braces.' };
  } catch (error) {
    const problem = text.includes('{')
      ? `This is not JSON: ${printable((error as Error).message)}`
      : 'This is neither a JSON object, nor an AMQP message in base64 or hex.';
    return { line, text, problem };
  }
}
