/** The fields of the frames that sessions and links exchange, as rhea decodes them. Unset ones are nullish. */
import type { Source, TerminusOptions } from 'rhea';
import { type AmqpError, Refusal } from '../amqp-error.js';
import { encodeValue } from '../links/amqp-values.js';
import { descriptorOf } from '../links/read-filter-set.js';
import { type FrameName, performatives, termini } from '../rhea-internals.js';

type Unset = null | undefined;

export interface Begin {
  readonly remote_channel?: number | Unset;
  readonly next_outgoing_id: number;
  readonly incoming_window: number;
  readonly handle_max?: number | Unset;
}

export interface Attach {
  readonly name: string;
  readonly handle: number;
  readonly role: boolean;
  readonly snd_settle_mode?: number | Unset;
  readonly rcv_settle_mode?: number | Unset;
  readonly source?: unknown;
  readonly target?: unknown;
  readonly initial_delivery_count?: number | Unset;
  /** Bytes, if it is too large for a number. */
  readonly max_message_size?: number | Buffer | Unset;
  readonly offered_capabilities?: string | readonly string[] | Unset;
}

export interface Flow {
  readonly next_incoming_id?: number | Unset;
  readonly incoming_window: number;
  readonly handle?: number | Unset;
  readonly delivery_count?: number | Unset;
  readonly link_credit?: number | Unset;
  readonly drain?: boolean | Unset;
  readonly echo?: boolean | Unset;
}

export interface Transfer {
  readonly handle: number;
  readonly delivery_id?: number | Unset;
  readonly message_format?: number | Unset;
  readonly settled?: boolean | Unset;
  readonly more?: boolean | Unset;
  readonly rcv_settle_mode?: number | Unset;
  readonly resume?: boolean | Unset;
  readonly aborted?: boolean | Unset;
}

export interface Disposition {
  readonly role: boolean;
  readonly first: number;
  readonly last?: number | Unset;
  readonly settled?: boolean | Unset;
  readonly state?: unknown;
}

export interface Detach extends End {
  readonly handle: number;
  readonly closed?: boolean | Unset;
}

export interface End {
  readonly error?: AmqpError | Unset;
}

export const [SENDER, RECEIVER] = [false, true];
export const SEND_MODE = { unsettled: 0, settled: 1, mixed: 2 };
export const RECEIVE_MODE = { first: 0, second: 1 };
export const MOST_UINT = 0xffffffff;

/** A field that must be an unsigned 32-bit number. */
export function uint(value: unknown, field: string): number {
  if (typeof value === 'number' && value >>> 0 === value) return value;
  throw new Refusal('amqp:decode-error', `The field ${field} is missing, or is no uint.`);
}

/** Counts and ids wrap at 2³², so they are compared by their difference. Negative if `to` is earlier. */
export function distance(from: number, to: number): number {
  return (to - from) | 0;
}

export function advanced(count: number, steps = 1): number {
  return (count + steps) >>> 0;
}

const TERMINUS_CODES = { source: 0x28, target: 0x29 };

/** Undefined for a terminus that is null, or of another type, such as a transaction's coordinator. */
export function terminusOf(attach: Attach, end: 'source'): Source | undefined;
export function terminusOf(attach: Attach, end: 'target'): TerminusOptions | undefined;
export function terminusOf(attach: Attach, end: 'source' | 'target'): unknown {
  const descriptor = descriptorOf(attach[end]);
  const isKnown = descriptor === TERMINUS_CODES[end] || descriptor === `amqp:${end}:list`;
  return isKnown ? termini.unwrap(attach[end]) : undefined;
}

const HEADER_BYTES = 8;

/** A frame up to its payload, which is written after it without being copied. */
export function encodeFrame(
  channel: number,
  name: FrameName,
  fields: object,
  payloadBytes: number,
): Buffer {
  const frame = encodeValue(performatives[name](fields).described(), HEADER_BYTES);
  frame.writeUInt32BE(frame.length + payloadBytes, 0);
  frame.writeUInt16BE(0x0200, 4);
  frame.writeUInt16BE(channel, 6);
  return frame;
}
