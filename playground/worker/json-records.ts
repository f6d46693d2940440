/** Cuts pasted JSON into records. Unlike a stream, it can be read twice, so a mistake spoils only its own. */
import { printable } from '../../compiler/diagnostics/quote.js';
import { isJsonObject, type JsonObject, parseJson } from '../../compiler/tools/messages/json.js';
import { RecordSplitter } from '../../compiler/tools/messages/record-splitter.js';

export interface ParsedRecord {
  readonly line: number;
  /** Only if another record starts on its line. */
  readonly column?: number;
  /** Of a record that is never closed: the last line that it has swallowed. */
  readonly lastLine?: number;
  readonly text: string;
  /** Either this or a problem. */
  readonly object?: JsonObject;
  readonly problem?: string;
}

export function jsonRecordsIn(lines: readonly string[]): ParsedRecord[] {
  const records = recordsIn(lines, 0, lines.length)
    .flatMap((record, at, all) =>
      record.object ? record : recut(record, lines, (all[at + 1]?.line ?? lines.length + 1) - 1),
    )
    .filter((record, at, all) => !isRestOfBadLine(record, all[at - 1]));
  return withColumns(records, lines);
}

/** A bad record may have swallowed others. They start with a bracket, and no further right than any before. */
function recut(bad: ParsedRecord, lines: readonly string[], to: number): ParsedRecord[] {
  const from = bad.line - 1;
  let widestIndent = (lines[from] as string).search(/\S/) + 1;
  const starts = lines.slice(from, to).flatMap((line, at) => {
    const indent = line.search(/\S/);
    if (at === 0 || indent > widestIndent || !/[{[]/.test(line.charAt(indent))) return [];
    widestIndent = Math.min(widestIndent, indent + 1);
    return from + at;
  });
  if (starts.length === 0) return [bad];
  return [
    // Its line may begin with records that are already known.
    ...recordsIn(lines, from, starts[0] as number).slice(-1),
    ...starts.flatMap((start, at) => recordsIn(lines, start, starts[at + 1] ?? to)),
  ];
}

function isRestOfBadLine({ line, text, object }: ParsedRecord, before?: ParsedRecord): boolean {
  return before?.line === line && !before.object && !object && !text.startsWith('{');
}

function withColumns(records: readonly ParsedRecord[], lines: readonly string[]): ParsedRecord[] {
  let searchFrom = 0;
  return records.map((record, at) => {
    const { line, text } = record;
    if (records[at - 1]?.line !== line) {
      if (records[at + 1]?.line !== line) return record;
      searchFrom = 0;
    }
    // The last may run on, so that only its start is on this line.
    const isLast = records[at + 1]?.line !== line;
    const start = (lines[line - 1] as string).indexOf(isLast ? text.charAt(0) : text, searchFrom);
    searchFrom = start + text.length;
    return { ...record, column: start + 1 };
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
  return { line, lastLine, text: (lines[line - 1] as string).replace(/^\s*\[?\s*/, ''), problem };
}

function parsed(text: string, line: number): ParsedRecord {
  try {
    const object = parseJson(text);
    if (isJsonObject(object)) return { line, text, object };
    return { line, text, problem: 'A message must be a JSON object, in braces.' };
  } catch (error) {
    const problem = text.includes('{')
      ? `This is not JSON: ${printable(withPlace((error as Error).message, text))}`
      : 'This is neither a JSON object, nor an AMQP message in base64 or hex.';
    return { line, text, problem };
  }
}

/** An engine counts in the record, which it was given on one line. The text before the mistake says more. */
function withPlace(message: string, text: string): string {
  return message.replace(/ (?:in JSON )?at position (\d+).*$/, (_, position: string) => {
    const end = Number(position);
    return `, just after ${end > 24 ? '…' : ''}${text.slice(Math.max(0, end - 24), end).trimEnd()}`;
  });
}
