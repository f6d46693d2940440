/** The text of an editor of messages, read as `filtc match` reads a file. */
import {
  capitalized,
  LAYOUTS,
  readAmong,
  RecordSplitter,
  standsAsItIs,
  type JsonObject,
  type JsonRecord,
  type MessageLayout,
} from '../../../compiler/exports/for-tools.js';
import { bytesWithDamage, FILE_BREAK } from '../../state/file-texts.js';
import { LONGEST_TEXT } from '../../state/state.js';
import { encodedMessagesIn, type EncodedMessage } from './encoded-messages.js';
import { remembering } from './remembering.js';

export interface Entry {
  readonly line: number;
  readonly lastLine?: number;
  /** Only if another record starts on its line. */
  readonly column?: number;
  readonly text: string;
  /** Only the filters for this one see the message. */
  readonly layout: MessageLayout;
  readonly object?: JsonObject;
  readonly message?: JsonObject | string | Uint8Array;
  /** Beside a message, it counts only if a filter meets the damage. */
  readonly problem?: string;
}

export interface Entries {
  readonly entries: readonly Entry[];
  /** Whether there is a whole AMQP message among them, be it read or not. */
  readonly hasEncoded: boolean;
}

const DAMAGED = 'This starts as an AMQP message, but its bytes are damaged or cut short.';
const STRANGE = 'This is neither a JSON object, nor an AMQP message in base64 or hex.';
const NOT_WIRE = 'This is an encoded AMQP message, which only the layout wire reads.';

/** `layouts` are those of the JSON. */
export const entriesIn = remembering(
  (text: string, readsBytes: boolean, ...layouts: MessageLayout[]): Entries => {
    if (text.length > LONGEST_TEXT)
      throw new Error(
        `The messages are longer than ${LONGEST_TEXT / 1e6} MB. \`filtc match\` takes any length.`,
      );
    const lines = text.split('\n');
    const encoded = encodedMessagesIn(lines);
    const ofBytes = readsBytes ? encoded.map((each) => takenFrom(lines, each)) : [];
    const unread = new Map(readsBytes ? [] : encoded.flatMap(problemsByLine));
    const ofJson = recordsIn(lines).map((record) => {
      const entry = entryOf(record, layouts);
      return entry.message ? entry : { ...entry, problem: unread.get(entry.line) ?? entry.problem };
    });
    return {
      entries: [...ofBytes, ...withColumns(ofJson, lines)].sort((a, b) => a.line - b.line),
      hasEncoded: encoded.some(({ bytes }) => bytes),
    };
  },
);

function takenFrom(lines: string[], { from, to, bytes }: EncodedMessage): Entry {
  const text = lines.slice(from, to).join('');
  lines.fill('', from, to);
  const problem = bytes ? undefined : DAMAGED;
  return { line: from + 1, text, layout: LAYOUTS.wire, message: bytes, problem };
}

function problemsByLine({ from, to, bytes }: EncodedMessage): [number, string][] {
  return Array.from({ length: to - from }, (_, at) => [from + at + 1, bytes ? NOT_WIRE : DAMAGED]);
}

function recordsIn(lines: readonly string[]): JsonRecord[] {
  const ends = [...lines.keys()].filter((at) => lines[at] === FILE_BREAK).concat(lines.length);
  return ends.flatMap((end, file) => {
    const start = (ends[file - 1] ?? -1) + 1;
    const splitter = new RecordSplitter(start + 1);
    const bytes = bytesWithDamage(lines.slice(start, end).join('\n'));
    return [...splitter.split(bytes), ...splitter.end()];
  });
}

function entryOf(record: JsonRecord, layouts: readonly MessageLayout[]): Entry {
  const { line, lastLine, text } = record;
  const { object, message, problem, layout } = readAmong(record, layouts);
  const entry = { line, lastLine, text: text?.trim() ?? '', layout };
  if (problem === undefined) return { ...entry, object, message };
  if (object) return { ...entry, problem: `In the layout ${layout.name}, ${problem}` };
  const isStrange = problem.includes('not JSON') && !entry.text.includes('{');
  return {
    ...entry,
    message: standsAsItIs(record, layouts) ? text : undefined,
    problem: isStrange ? STRANGE : capitalized(problem),
  };
}

function withColumns(records: readonly Entry[], lines: readonly string[]): Entry[] {
  let searchFrom = 0;
  return records.map((record, at) => {
    const { line, text } = record;
    if (records[at - 1]?.line !== line) {
      if (records[at + 1]?.line !== line) return record;
      searchFrom = 0;
    }
    // The last may run on, so that only its start is on this line.
    const isLast = records[at + 1]?.line !== line;
    const found = (lines[line - 1] ?? '').indexOf(isLast ? text.charAt(0) : text, searchFrom);
    const start = Math.max(found, searchFrom);
    searchFrom = start + text.length;
    return { ...record, column: start + 1 };
  });
}
