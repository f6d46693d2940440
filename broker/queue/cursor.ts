import type { Selector } from '../selector.js';
import type { Consumer } from './consumer.js';

/** Beyond so many offers, going over the stretch again is cheaper than remembering them. */
const MOST_OFFERS = 10_000;

/** A filter's way through the queue. Consumers with equal filters share one, and take turns. */
export class Cursor {
  /** The first sequence that it has not passed. At the tail this is not kept up. */
  position = 0;
  isAtTail = false;
  /** When it last took a message at the tail, so that cursors take turns too. */
  lastTurn = 0;
  readonly consumers = new Set<Consumer>();
  /** Those with credit, whose turn is next first. */
  readonly ready = new Set<Consumer>();
  /** The sequences that its consumer has declared undeliverable. */
  readonly refused = new Set<number>();
  /** Matches behind the position, from the highest down. Another cursor may have taken one since. */
  private offers: number[] = [];

  constructor(
    /** Undefined if it takes everything. */
    readonly selector: Selector | undefined,
    /** The origin whose messages it passes over, or 0. */
    readonly skippedOrigin: number,
    /** Under which it can be shared, if it can. */
    readonly identity: string | undefined,
  ) {}

  get credit(): number {
    let credit = 0;
    for (const consumer of this.ready) credit += consumer.credit;
    return credit;
  }

  get hasOffers(): boolean {
    return this.offers.length > 0;
  }

  /** A cursor of its own for one consumer, at the same place. */
  fork(): Cursor {
    const fork = new Cursor(this.selector, this.skippedOrigin, undefined);
    fork.position = this.position;
    fork.offers = [...this.offers];
    return fork;
  }

  nextConsumer(): Consumer {
    const consumer = this.ready.values().next().value as Consumer;
    if (this.ready.size > 1 && this.ready.delete(consumer)) this.ready.add(consumer);
    return consumer;
  }

  setOffer(sequence: number, isOffered: boolean): void {
    const { offers } = this;
    const at = offers.findLastIndex((each) => each >= sequence);
    if (offers[at] === sequence) {
      if (!isOffered) offers.splice(at, 1);
    } else if (isOffered) {
      offers.splice(at + 1, 0, sequence);
    }
    if (offers.length <= MOST_OFFERS) return;
    this.position = offers.at(-1) as number;
    this.offers = [];
  }

  takeOffer(): number {
    return this.offers.pop() as number;
  }
}
