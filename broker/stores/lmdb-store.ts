import type { Database } from 'lmdb';
import { type SizedStore, sizeOf, type StoredMessage } from './store.js';

// Format 1. A key is the queue's number (4 bytes) and the sequence (6), big-endian. A value is the
// expiry and the origin (a little-endian double each), a byte of flags, and the message.
const KEY_LENGTH = 10;
const PREFIX_LENGTH = 17;
const COPIED = 1;

export interface Shared {
  readonly messages: Database<Buffer, Buffer>;
  bytes: number;
  /** Hears of a write that nobody waits for, if it fails. */
  readonly onError: (error: unknown) => void;
}

/** One queue's part of a database. LMDB writes in the background, so reads look at what is under way first. */
export class LmdbStore implements SizedStore {
  firstFreeSequence = 0;
  count = 0;
  bytes = 0;
  /** Changes that are not committed yet. Undefined is a removal. */
  private readonly changes = new Map<number, StoredMessage | undefined>();

  constructor(
    private readonly shared: Shared,
    private readonly queueNumber: number,
  ) {
    this.scan(0, (message) => {
      this.count++;
      this.grow(sizeOf(message));
      this.firstFreeSequence = message.sequence + 1;
      return true;
    });
  }

  async append(message: StoredMessage): Promise<void> {
    this.count++;
    this.grow(sizeOf(message));
    try {
      await this.shared.messages.put(this.keyOf(message.sequence), encode(message));
    } catch (error) {
      this.count--;
      this.grow(-sizeOf(message));
      throw error;
    }
  }

  replace(before: StoredMessage, after: StoredMessage): void {
    this.grow(sizeOf(after) - sizeOf(before));
    this.track(
      after.sequence,
      after,
      this.shared.messages.put(this.keyOf(after.sequence), encode(after)),
    );
  }

  remove(message: StoredMessage): void {
    this.count--;
    this.grow(-sizeOf(message));
    this.track(
      message.sequence,
      undefined,
      this.shared.messages.remove(this.keyOf(message.sequence)),
    );
  }

  get(sequence: number): StoredMessage | undefined {
    if (this.changes.has(sequence)) return this.changes.get(sequence);
    const value = this.shared.messages.getBinary(this.keyOf(sequence));
    return value && decode(sequence, value);
  }

  scan(from: number, visit: (message: StoredMessage) => boolean): void {
    const { changes } = this;
    for (const { key, value } of this.shared.messages.getRange({
      start: this.keyOf(from),
      end: this.keyOf(2 ** 48 - 1),
    })) {
      const sequence = key.readUIntBE(4, 6);
      const message =
        changes.size > 0 && changes.has(sequence) ? changes.get(sequence) : decode(sequence, value);
      if (message !== undefined && !visit(message)) return;
    }
  }

  private grow(bytes: number): void {
    this.bytes += bytes;
    this.shared.bytes += bytes;
  }

  private track(
    sequence: number,
    change: StoredMessage | undefined,
    written: Promise<unknown>,
  ): void {
    this.changes.set(sequence, change);
    written.then(
      () => this.changes.get(sequence) === change && this.changes.delete(sequence),
      this.shared.onError,
    );
  }

  private keyOf(sequence: number): Buffer {
    const key = Buffer.allocUnsafe(KEY_LENGTH);
    key.writeUInt32BE(this.queueNumber);
    key.writeUIntBE(sequence, 4, 6);
    return key;
  }
}

function encode({ bytes, expiresAt, origin, isCopied }: StoredMessage): Buffer {
  const value = Buffer.allocUnsafe(PREFIX_LENGTH + bytes.length);
  value.writeDoubleLE(expiresAt, 0);
  value.writeDoubleLE(origin, 8);
  value[16] = isCopied ? COPIED : 0;
  value.set(bytes, PREFIX_LENGTH);
  return value;
}

function decode(sequence: number, value: Buffer): StoredMessage {
  const [expiresAt, origin] = [value.readDoubleLE(0), value.readDoubleLE(8)];
  return {
    sequence,
    bytes: value.subarray(PREFIX_LENGTH),
    expiresAt,
    origin,
    isCopied: value[16] === COPIED,
  };
}
