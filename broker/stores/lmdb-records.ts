/**
 * Format 1 has three tables. `meta` holds the format's version, and `queues` each name's number, in JSON.
 * In `messages`, a key is the queue's number (4 bytes) and the sequence (6), big-endian. A value is the
 * expiry and the origin (a little-endian double each), a byte of flags, and the message.
 */
import type { Database, RootDatabase } from 'lmdb';
import type { StoredMessage } from './store.js';

export const FORMAT_VERSION = 1;
export const [KEY_LENGTH, PREFIX_LENGTH] = [10, 17];
export const [LAST_QUEUE_NUMBER, LAST_SEQUENCE] = [2 ** 32 - 1, 2 ** 48 - 1];
const COPIED = 1;

export interface Tables {
  readonly meta: Database<number, string>;
  readonly queues: Database<number, Buffer>;
  readonly messages: Database<Buffer, Buffer>;
}

/** Makes those that are missing. Throws if the folder is of another format. */
export function openTables(root: RootDatabase, folder: string): Tables {
  const meta = root.openDB<number, string>({ name: 'meta', encoding: 'json' });
  if (meta.get('format') === undefined) meta.putSync('format', FORMAT_VERSION);
  const format = meta.get('format');
  if (format !== FORMAT_VERSION) {
    throw new Error(
      `${folder} is of format version ${format}, and this release reads version ${FORMAT_VERSION}. Upgrade filtc.`,
    );
  }
  return {
    meta,
    queues: root.openDB({ name: 'queues', encoding: 'json', keyEncoding: 'binary' }),
    messages: root.openDB({ name: 'messages', encoding: 'binary', keyEncoding: 'binary' }),
  };
}

export function keyOf(
  queueNumber: number,
  sequence: number,
  key = Buffer.allocUnsafe(KEY_LENGTH),
): Buffer {
  key.writeUInt32BE(queueNumber);
  key.writeUIntBE(sequence, 4, 6);
  return key;
}

export function sequenceOf(key: Buffer): number {
  return key.readUIntBE(4, 6);
}

/** The length of a message's key and value together. */
export function recordLength({ bytes }: StoredMessage): number {
  return KEY_LENGTH + PREFIX_LENGTH + bytes.length;
}

export function encode({ bytes, expiresAt, origin, isCopied }: StoredMessage): Buffer {
  const value = Buffer.allocUnsafe(PREFIX_LENGTH + bytes.length);
  value.writeDoubleLE(expiresAt, 0);
  value.writeDoubleLE(origin, 8);
  value[16] = isCopied ? COPIED : 0;
  value.set(bytes, PREFIX_LENGTH);
  return value;
}

export function decode(sequence: number, value: Buffer): StoredMessage {
  const [expiresAt, origin] = [value.readDoubleLE(0), value.readDoubleLE(8)];
  return {
    sequence,
    bytes: value.subarray(PREFIX_LENGTH),
    expiresAt,
    origin,
    isCopied: value[16] === COPIED,
  };
}
