/** The text of the messages' editor, as messages of a layout. */
import type { JsonObject } from '../../compiler/tools/messages/json.js';
import { toMessage } from '../../compiler/tools/messages/record-shape.js';
import { LONGEST_TEXT } from '../state/state.js';
import { encodedMessagesIn } from './encoded-messages.js';
import { jsonRecordsIn, type ParsedRecord } from './json-records.js';
import { remembering } from './remembering.js';

export interface Entry extends ParsedRecord {
  /** Undefined if there is a problem. */
  readonly message?: JsonObject | string | Uint8Array;
}

const DAMAGED = 'This starts as an AMQP message, but its bytes are damaged or cut short.';

/** `layout` is that of the JSON. Bytes have their own. */
export const entriesIn = remembering((text: string, layout: string): Entry[] => {
  if (text.length > LONGEST_TEXT)
    throw new Error(
      `The messages are longer than ${LONGEST_TEXT / 1e6} MB. \`filtc match\` takes any length.`,
    );
  const lines = text.split('\n');
  const encoded = encodedMessagesIn(lines).map(({ from, to, bytes }): Entry => {
    const written = lines.slice(from, to).join('');
    lines.fill('', from, to);
    return { line: from + 1, text: written, message: bytes, problem: bytes ? undefined : DAMAGED };
  });
  const records = jsonRecordsIn(lines).map((record) => entryOf(record, layout));
  return [...encoded, ...records].sort((a, b) => a.line - b.line);
});

function entryOf(record: ParsedRecord, layout: string): Entry {
  const { line, column, text, object } = record;
  if (object === undefined) return record;
  try {
    return { ...record, message: layout === 'json' ? text : toMessage(object, { layout }) };
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    return { line, column, text, problem: `In the layout ${layout}, ${error.message}` };
  }
}
