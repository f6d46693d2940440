import { BATCH_KEYS } from '../../../runtime/index.js';
import { LAYOUTS } from '../../back/layouts/index.js';
import type { MessageLayout } from '../../back/layouts/objects/message-layout.js';
import { printable } from '../../diagnostics/quote.js';
import { isJsonObject, type JsonObject } from '../../tree/json-values.js';
import { parseJson } from './json.js';
import { toMessage } from './record-shape.js';
import type { JsonRecord } from './record-splitter.js';

export type RecordReading =
  | {
      readonly object: JsonObject;
      readonly message: JsonObject | string;
      readonly problem?: undefined;
    }
  /** The problem is a sentence that starts in lower case. */
  | { readonly object?: JsonObject; readonly message?: undefined; readonly problem: string };

export function readRecord(
  { line, lastLine, text, isCutArray }: JsonRecord,
  layout: MessageLayout,
): RecordReading {
  if (isCutArray) return { problem: 'the input ends inside the array.' };
  if (text === undefined) return { problem: 'this is not UTF-8. Save the file as UTF-8.' };
  if (lastLine !== undefined) {
    const reach = lastLine > line ? `, so it runs on to line ${lastLine}` : '';
    return { problem: `this is not JSON: it lacks a closing brace, bracket or quote${reach}.` };
  }
  let object: unknown;
  try {
    object = parseJson(text);
  } catch (error) {
    return { problem: `this is not JSON: ${printable(withPlace((error as Error).message, text))}` };
  }
  if (!isJsonObject(object)) return { problem: 'a message must be a JSON object.' };
  try {
    return { object, message: layout.isJsonText ? text : toMessage(object, layout) };
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    return { object, problem: error.message };
  }
}

/** Whether the record, if it is UTF-8, goes to the filters unparsed. Damage in it then counts only if one meets it. */
export function standsAsItIs({ bytes }: JsonRecord, layouts: readonly MessageLayout[]): boolean {
  return bytes !== undefined && layouts.length === 1 && layouts[0]?.isJsonText === true;
}

/** For the rules of several services: the record is read for the one whose message it is. */
export function readAmong(
  record: JsonRecord,
  layouts: readonly MessageLayout[],
): RecordReading & { readonly layout: MessageLayout } {
  const [first] = layouts as [MessageLayout];
  const object = layouts.length > 1 ? readRecord(record, LAYOUTS.json).object : undefined;
  // A whole batch goes where it is refused with advice. Any object is an event, so that comes last.
  const layout =
    object &&
    (layouts.find((each) => each === LAYOUTS.lambda && BATCH_KEYS.some((key) => key in object)) ??
      layouts.find((each) => !each.isJsonText && each.misfit(object) === undefined) ??
      layouts.find((each) => each.isJsonText));
  return { ...readRecord(record, layout ?? first), layout: layout ?? first };
}

/** An engine counts in the record, which it was given on one line. The text before the mistake says more. */
function withPlace(message: string, text: string): string {
  return message.replace(/ (?:in JSON )?at position (\d+).*$/, (_, position: string) => {
    const end = Number(position);
    return `, just after ${end > 24 ? '…' : ''}${text.slice(Math.max(0, end - 24), end).trimEnd()}`;
  });
}
