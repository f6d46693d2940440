import { excerpt } from '../../compiler/diagnostics/quote.js';
import { type AmqpError, notImplemented } from '../amqp-error.js';
import { ACCEPTED } from '../amqp/outcomes.js';
import type { ReceivingLink, Settle } from '../amqp/receiving-link.js';
import { MOST_BYTES_IN_FLIGHT, SizeEstimate } from '../size-estimate.js';
import { sizeOf, StoreFullError } from '../stores/store.js';
import type { Address } from './addresses.js';
import type { Client } from './client.js';
import type { Publisher } from './shares.js';

/** The most messages of one link that are on their way, or waiting for the disk. */
const WINDOW = 512;
const FIRST_GUESS_BYTES = 16 * 1024;

const DISK_FULL: AmqpError = {
  condition: 'amqp:resource-limit-exceeded',
  description: "The broker's disk is full. Send the message again later.",
};
const NOT_STORED: AmqpError = {
  condition: 'amqp:internal-error',
  description: 'The message could not be stored.',
};

/** A client's sender. */
export class InboundLink implements Publisher {
  readonly address: Address;
  private readonly sizes = new SizeEstimate(FIRST_GUESS_BYTES);
  private storing = 0;
  private isOpen = true;

  /** Throws a Refusal. */
  constructor(
    private readonly link: ReceivingLink,
    private readonly client: Client,
  ) {
    const { target } = link;
    const { addresses, maxMessageBytes } = client.services;
    if (target === undefined) throw notImplemented('transactions, or other links without a target');
    this.address = addresses.acquire(target);
    this.address.publishers++;
    link.maxMessageBytes = maxMessageBytes;
    link.onMessage = (bytes, settle) => this.store(bytes, settle);
    link.onCreditSpent = () => this.grant();
  }

  get isRepublishing(): boolean {
    return this.client.heldBytes > 0;
  }

  answer(): void {
    const { source, target, maxMessageBytes } = this.link;
    this.link.attach({
      source: { address: source?.address },
      target: { address: target?.address, capabilities: target?.capabilities },
      max_message_size: maxMessageBytes,
    });
    this.grant();
  }

  onRoom(): void {
    this.grant();
  }

  close(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.address.publishers--;
    this.client.services.shares.stopWaiting(this);
    if (this.storing === 0) this.client.services.addresses.release(this.address);
  }

  private store(bytes: Buffer, settle: Settle): void {
    // Left unsettled, it stays the sender's to send again.
    if (!this.isOpen) return;
    this.sizes.note(sizeOf({ bytes }));
    this.storing++;
    this.address.node.publish(bytes, this.client.origin).then(
      () => {
        settle(ACCEPTED);
        this.noteStored();
      },
      (error: unknown) => {
        const { complain, shares } = this.client.services;
        complain('store', `${excerpt(this.address.name)} refuses a message: ${String(error)}`);
        settle({
          kind: 'rejected',
          error: error instanceof StoreFullError ? DISK_FULL : NOT_STORED,
        });
        shares.recheck();
        this.noteStored();
      },
    );
  }

  private noteStored(): void {
    this.storing--;
    if (this.isOpen) this.grant();
    else if (this.storing === 0) this.client.services.addresses.release(this.address);
  }

  private grant(): void {
    const { link, sizes, storing } = this;
    const { shares } = this.client.services;
    if (!this.isOpen) return;
    // The room counts what is being stored as used already, and the window does not.
    const affordable = sizes.messagesIn(shares.roomFor(this) / this.address.publishers);
    const window = Math.min(WINDOW, sizes.messagesIn(MOST_BYTES_IN_FLIGHT));
    const credit = Math.max(0, Math.min(affordable, window - storing));
    const isLow = link.credit < credit && link.credit <= credit / 2 && storing <= window / 2;
    if (isLow || link.credit > 2 * Math.min(affordable, window)) link.setCredit(credit);
    if (affordable === 0) shares.wait(this);
  }
}
