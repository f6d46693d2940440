import type { Delivery, EventContext, Receiver } from 'rhea';
import {
  ABORTED,
  creditOf,
  isMissing,
  OVERSIZED,
  RAW,
  rejectAlone,
  setOnAttach,
} from '../rhea-internals.js';
import { type Addresses, notImplemented } from './addresses.js';
import { Topic } from './topic.js';

/** The most messages of one link that are on their way, or waiting for the disk. */
const WINDOW = 512;

export interface Intake {
  readonly maxMessageBytes: number;
  /** The bytes that the store has room for. */
  room(): number;
  /** Calls back when it may have more. */
  whenRoom(callback: () => void): void;
  log(line: string): void;
}

/** A client's sender. */
export class InboundLink {
  private storing = 0;
  private isOpen = true;
  private isToTopic = false;
  /** Credit is in messages and room in bytes, so the window shrinks by the largest message so far. */
  private largest = 16 * 1024;

  constructor(
    private readonly receiver: Receiver,
    private readonly intake: Intake,
  ) {}

  /** Throws a Refusal. */
  open(addresses: Addresses, origin: number): void {
    const { receiver } = this;
    const { target } = receiver;
    if (isMissing(target)) throw notImplemented('transactions, or other links without a target');
    const node = addresses.resolve(target);
    this.isToTopic = node instanceof Topic;
    receiver.set_target({ address: target.address, capabilities: target.capabilities });
    receiver.set_source({ address: receiver.source?.address });
    setOnAttach(receiver, 'max_message_size', this.intake.maxMessageBytes);
    receiver.on('message', (context: EventContext & { format?: number }) => {
      const delivery = context.delivery as Delivery;
      // Left unsettled, it stays the sender's to send again.
      if (!this.isOpen) return;
      if (context.format !== RAW) return this.decline(delivery, context.format);
      // A copy, as the bytes are a view that would keep all of the socket's chunk alive.
      const bytes = Buffer.from(context.message as unknown as Buffer);
      this.largest = Math.max(this.largest, bytes.length);
      void this.store(delivery, node.publish(bytes, origin));
    });
    this.grant();
  }

  close(): void {
    this.isOpen = false;
  }

  private async store(delivery: Delivery, stored: Promise<void>): Promise<void> {
    this.storing++;
    try {
      await stored;
      if (this.receiver.is_remote_open()) delivery.accept();
    } catch (error) {
      this.intake.log(`a message could not be stored: ${String(error)}`);
      if (this.isOpen)
        rejectAlone(delivery, {
          condition: 'amqp:internal-error',
          description: 'The message could not be stored.',
        });
    }
    this.storing--;
    this.grant();
  }

  private decline(delivery: Delivery, format: number | undefined): void {
    if (format === ABORTED) {
      delivery.update(true);
    } else if (format === OVERSIZED) {
      const description = `A message may be ${this.intake.maxMessageBytes} bytes long.`;
      rejectAlone(delivery, { condition: 'amqp:link:message-size-exceeded', description });
    } else {
      rejectAlone(delivery, {
        condition: 'amqp:not-implemented',
        description: 'Only message format 0 is supported.',
      });
    }
    this.grant();
  }

  private readonly grant = (): void => {
    if (!this.isOpen) return;
    const room = this.isToTopic ? Infinity : this.intake.room();
    const window = Math.min(WINDOW, Math.ceil(room / this.largest));
    const inUse = creditOf(this.receiver) + this.storing;
    if (window <= 0) this.intake.whenRoom(this.grant);
    else if (inUse <= window / 2) this.receiver.add_credit(window - inUse);
  };
}
