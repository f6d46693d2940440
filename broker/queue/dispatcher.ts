/** Decides which consumer gets which message: at the tail as it comes, and behind it by scanning. */
import type { StoredMessage } from '../stores/store.js';
import type { Consumer, ConsumerHost } from './consumer.js';
import type { Cursor } from './cursor.js';
import { Cursors } from './cursors.js';
import { hasExpired } from './expiry.js';
import {
  annotated,
  type FailedEvaluation,
  type FailureLog,
  type FailurePolicy,
} from './failures.js';
import type { SlidingBuffer } from './sliding-buffer.js';

/** How long scanning may keep the event loop, and how many messages pass between looks at the clock. */
const [TURN_MILLISECONDS, CLOCK_INTERVAL] = [2, 32];

/** So few filters are tried one by one, which is as quick as the index and shows their failures. */
const FEW_FILTERS = 4;

export class Dispatcher implements ConsumerHost {
  readonly cursors = new Cursors();
  /** The sequences that are with a consumer, or on their way to another queue. */
  readonly held = new Set<number>();
  evaluations = 0;
  private turns = 0;
  private pumping: NodeJS.Immediate | undefined;
  private isStopped = false;
  /** The failure of the last message that was judged, until it has been dealt with. */
  private failed: FailedEvaluation | undefined;

  constructor(
    private readonly buffer: SlidingBuffer,
    private readonly failures: FailureLog,
    private readonly policy: FailurePolicy | undefined,
    private readonly onRemoval: (() => void) | undefined,
  ) {}

  /** A new message has been stored. */
  arrive(arrived: StoredMessage): void {
    const { buffer, cursors } = this;
    buffer.push(arrived, cursors.behind.size > 0);
    if (hasExpired(arrived)) return this.consume(arrived);
    const matches = this.matchesAtTail(arrived);
    const message = this.afterFailure(arrived);
    if (message === undefined) return;
    let taker: Cursor | undefined;
    for (const cursor of matches) {
      if (cursor.ready.size > 0 && (taker === undefined || cursor.lastTurn < taker.lastTurn))
        taker = cursor;
    }
    if (taker === undefined) return this.offer(matches, message);
    taker.lastTurn = ++this.turns;
    this.hand(taker, message);
  }

  creditChanged(consumer: Consumer): void {
    this.cursors.updateCredit(consumer);
    this.schedule();
  }

  consume(message: StoredMessage): void {
    this.held.delete(message.sequence);
    this.buffer.remove(message);
    this.onRemoval?.();
  }

  /** The cursors that have passed the message judge it again. The others will get to it. */
  takeBack(before: StoredMessage, bytes: Uint8Array): void {
    if (hasExpired(before)) return this.consume(before);
    const { sequence } = before;
    const returned = bytes === before.bytes ? before : { ...before, bytes };
    if (returned !== before) this.buffer.replace(before, returned);
    this.held.delete(sequence);
    for (const cursor of this.cursors.behind) {
      if (cursor.position > sequence) cursor.setOffer(sequence, this.judge(cursor, returned));
    }
    this.offer(this.matchesAtTail(returned), returned);
    this.afterFailure(returned);
  }

  refuse(consumer: Consumer, { sequence }: StoredMessage): void {
    this.cursors.separate(consumer, this.buffer.end);
    consumer.cursor.refused.add(sequence);
  }

  leave(consumer: Consumer): void {
    this.cursors.leave(consumer);
    this.slideBuffer();
  }

  stop(): void {
    this.isStopped = true;
    clearImmediate(this.pumping);
  }

  private matchesAtTail(message: StoredMessage): Cursor[] {
    const { plainAtTail, selectiveAtTail } = this.cursors;
    const matches: Cursor[] = [];
    for (const cursor of plainAtTail) if (admits(cursor, message)) matches.push(cursor);
    if (selectiveAtTail.size === 0) return matches;
    // The index skips the filters that would fail, and a policy needs to see them.
    if (this.policy !== undefined || selectiveAtTail.size <= FEW_FILTERS) {
      for (const cursor of selectiveAtTail) if (this.judge(cursor, message)) matches.push(cursor);
      return matches;
    }
    const { index } = this.cursors;
    const { candidates } = index;
    for (const cursor of index.match(message.bytes))
      if (admits(cursor, message)) matches.push(cursor);
    this.evaluations += index.candidates - candidates;
    return matches;
  }

  private judge(cursor: Cursor, message: StoredMessage): boolean {
    const { selector } = cursor;
    if (!admits(cursor, message)) return false;
    if (selector === undefined) return true;
    this.evaluations++;
    const outcome = selector.shape.outcome(message.bytes, selector.literals);
    if (outcome === null || typeof outcome === 'boolean') return outcome === true;
    const failed = { selector, failure: outcome };
    this.failures.note(failed);
    if (this.policy !== undefined) this.failed = failed;
    return false;
  }

  /** Applies the policy, if the message has just failed. Gives it as it now is, unless it is moving. */
  private afterFailure(message: StoredMessage): StoredMessage | undefined {
    const { failed, policy } = this;
    this.failed = undefined;
    if (
      failed === undefined ||
      policy === undefined ||
      (policy.action === 'copy' && message.isCopied)
    )
      return message;
    if (policy.action === 'copy') {
      const marked = { ...message, isCopied: true };
      // The store reports its own errors, and the original is still here.
      policy.to.publish(annotated(message.bytes, failed)).catch(() => undefined);
      this.buffer.replace(message, marked);
      return marked;
    }
    // It goes only once the other queue has it safe. If that fails, it waits here for a restart.
    this.held.add(message.sequence);
    policy.to.publish(annotated(message.bytes, failed)).then(
      () => this.isStopped || this.consume(message),
      () => undefined,
    );
    return undefined;
  }

  private offer(cursors: readonly Cursor[], { sequence }: StoredMessage): void {
    for (const cursor of cursors) {
      this.cursors.fallBehind(cursor, this.buffer.end);
      cursor.setOffer(sequence, true);
    }
    this.schedule();
  }

  private hand(cursor: Cursor, message: StoredMessage): void {
    this.held.add(message.sequence);
    cursor.nextConsumer().deliver(message);
  }

  private schedule(): void {
    if (this.cursors.runnable.size > 0 && !this.isStopped)
      this.pumping ??= setImmediate(() => this.pump());
  }

  /** Moves the cursors that are behind and have credit, in turns, for a short while. */
  private pump(): void {
    const deadline = performance.now() + TURN_MILLISECONDS;
    const { runnable } = this.cursors;
    try {
      for (const cursor of runnable) {
        runnable.delete(cursor);
        runnable.add(cursor);
        this.advance(cursor, deadline);
        if (this.isStopped || performance.now() > deadline) break;
      }
    } finally {
      this.pumping = undefined;
      this.slideBuffer();
      this.schedule();
    }
  }

  private advance(cursor: Cursor, deadline: number): void {
    if (cursor.hasOffers) return this.handOffers(cursor, deadline);
    const { held } = this;
    const found: StoredMessage[] = [];
    const wanted = Math.min(cursor.credit, 8 * CLOCK_INTERVAL);
    let unusual: StoredMessage | undefined;
    let passed = 0;
    // Consumers and policies write to the store, so they wait until the scan has stopped.
    cursor.position = this.buffer.scan(cursor.position, (message) => {
      if (held.size === 0 || !held.has(message.sequence)) {
        if (hasExpired(message)) unusual = message;
        else if (this.judge(cursor, message)) found.push(message);
        else if (this.failed !== undefined) unusual = message;
      }
      return (
        unusual === undefined &&
        found.length < wanted &&
        (++passed % CLOCK_INTERVAL !== 0 || performance.now() < deadline)
      );
    });
    if (unusual !== undefined && this.failed === undefined) this.consume(unusual);
    else if (unusual !== undefined) this.afterFailure(unusual);
    this.handFound(cursor, found);
    if (cursor.position < this.buffer.end || cursor.hasOffers || cursor.consumers.size === 0)
      return;
    this.cursors.catchUp(cursor);
    for (const consumer of cursor.ready) consumer.noteIdle();
  }

  private handFound(cursor: Cursor, found: readonly StoredMessage[]): void {
    // Held from the start, so that whatever a consumer does with the first cannot reach the others.
    for (const { sequence } of found) this.held.add(sequence);
    let handed = 0;
    try {
      while (handed < found.length && cursor.ready.size > 0 && !cursor.hasOffers)
        this.hand(cursor, found[handed++] as StoredMessage);
    } finally {
      for (const message of found.slice(handed)) this.takeBack(message, message.bytes);
    }
  }

  private handOffers(cursor: Cursor, deadline: number): void {
    while (cursor.hasOffers && cursor.ready.size > 0) {
      const sequence = cursor.takeOffer();
      const message = this.held.has(sequence) ? undefined : this.buffer.get(sequence);
      if (message !== undefined && hasExpired(message)) this.consume(message);
      else if (message !== undefined) this.hand(cursor, message);
      if (performance.now() > deadline) return;
    }
  }

  private slideBuffer(): void {
    if (this.buffer.size === 0) return;
    let slowest = this.buffer.end;
    for (const { position } of this.cursors.behind) slowest = Math.min(slowest, position);
    this.buffer.dropBefore(slowest);
  }
}

function admits({ skippedOrigin, refused }: Cursor, { origin, sequence }: StoredMessage): boolean {
  return (
    (skippedOrigin === 0 || origin !== skippedOrigin) &&
    (refused.size === 0 || !refused.has(sequence))
  );
}
