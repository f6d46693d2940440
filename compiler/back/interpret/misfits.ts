/** Says why a layout cannot be about a message, and which one can. */
import type { PayloadWays } from '../../../runtime/index.js';
import {
  decodeUtf8,
  isBytes,
  isUnread,
  misfitOf,
  misfitOfObject,
  payloadAsGiven,
  strayKeys,
  type Entries,
  type MessageForm,
  type Misfit,
} from '../../../runtime/index.js';
import { quote } from '../../diagnostics/quote.js';

const ENCODED = 'Use the layout `json` for JSON, or `wire` for encoded AMQP';

const NOUNS: Readonly<Record<Misfit, string>> = {
  promise: 'a promise',
  bytes: 'bytes',
  text: 'a string',
  scalar: 'no object',
  list: 'a list',
  collection: 'a Map or another collection',
  foreign: 'of another form',
};

/** The first that a message has shows its layout. */
const TELLING_KEYS = [
  ['application_properties', '`rhea`'],
  ['applicationProperties', '`service-bus`'],
  ['fields', '`amqplib`'],
  ['Sns', '`sns`'],
  ['MessageAttributes', '`sqs` or `sns`'],
  ['messageAttributes', '`sqs`'],
  ['heartbeat', '`kafka-record`'],
  ['headers', '`headers`, `kafka`, `confluent` or `nats`'],
] as const;

function adviceOnObject(message: object): string {
  if ('Records' in message) return 'Test each of its `Records` by itself';
  if ('eventSource' in message) return 'For one record of a Lambda event, use the layout `lambda`';
  if ('topic' in message && 'message' in message) return 'Use the layout `kafka-record`';
  const names = TELLING_KEYS.find(([key]) => key in message)?.[1];
  return names
    ? `Use the layout ${names}`
    : 'For a plain record or a parsed event, use the layout `flat`';
}

export function whyNotOfLayout(
  message: unknown,
  layout: string,
  form: MessageForm,
): string | undefined {
  const misfit = misfitOf(message, form);
  if (misfit === undefined) {
    const [stray] = (form.kind === 'rhea' && strayKeys(message as Entries, form)) || [];
    return (
      stray &&
      `the message has ${quote(stray)} at its top, and no \`application_properties\`. ${adviceOnObject(message as object)}`
    );
  }
  const start = `the layout \`${layout}\` cannot read the message`;
  if (misfit !== 'foreign' && misfitOfObject(message, false) === undefined) {
    const advice =
      misfit === 'list'
        ? 'For a list of headers, use the layout `confluent`'
        : 'For a Map, describe a layout that reads it as `headers`';
    return `${start}, whose ${quote(form.holders[0]?.join('.') ?? '')} is ${NOUNS[misfit]}${misfit === 'list' || misfit === 'collection' ? `. ${advice}` : ''}`;
  }
  const advice = adviceOn(misfit, message);
  return `${start}, which is ${message === null || message === undefined ? String(message) : NOUNS[misfit]}${advice && `. ${advice}`}`;
}

export function whyBodyIsUnread(message: unknown, ways: PayloadWays): string | undefined {
  const payload = payloadAsGiven(message, ways);
  return typeof payload === 'object' && payload !== null && isUnread(payload)
    ? 'the body is a stream, or has yet to arrive. Read it first, and pass `{ headers, body }` with its bytes or its text'
    : undefined;
}

function adviceOn(misfit: Misfit, message: unknown): string {
  switch (misfit) {
    case 'promise':
      return 'Await it first';
    case 'bytes':
    case 'text':
      return ENCODED;
    case 'list':
      return 'Test its items one by one';
    case 'collection':
      return 'Use the layout `headers`';
    case 'foreign':
      return adviceOnObject(message as object);
    case 'scalar':
      return '';
  }
}

export function whyNotEncoded(message: unknown, layout: 'json' | 'wire'): string | undefined {
  const misfit = misfitOfObject(message, false);
  const start = `the layout \`${layout}\` cannot read the message, which is`;
  if (misfit === undefined) return `${start} an object. ${adviceOnObject(message as object)}`;
  if (misfit !== 'bytes' && misfit !== 'text') {
    const advice = adviceOn(misfit, message);
    return `${start} ${NOUNS[misfit]}${advice && `. ${advice}`}`;
  }
  const text =
    typeof message === 'string'
      ? message
      : isBytes(message)
        ? decodeUtf8(message.subarray(0, 100))
        : '';
  const first = /[^\s\uFEFF]/.exec(text)?.[0] ?? '';
  if (layout === 'wire')
    return misfit === 'text' || first === '{'
      ? `${start} text. For JSON, use the layout \`json\``
      : undefined;
  if (first === '\0') return `${start} not JSON. For encoded AMQP, use the layout \`wire\``;
  if (first === '[') return `${start} a list. ${adviceOn('list', message)}`;
  return first === '' || first === '{' ? undefined : `${start} no JSON object`;
}
