import rhea, {
  type Connection,
  type ConnectionOptions,
  type Delivery,
  type EventContext,
  type Receiver,
} from 'rhea';
import {
  ABORTED,
  afterFlow,
  corkWrites,
  creditOf,
  destroySocket,
  isMissing,
  receiveRaw,
} from '../rhea-internals.js';
import { Forwarder, type Forwarding } from './forwarder.js';
import { describe, Outbox } from './outbox.js';

const MOST_BYTES_IN_FLIGHT = 64 * 1024 * 1024;
const FIRST_CREDIT = 8;
const PATIENCE_MILLISECONDS = 10_000;

export interface ShiftHost extends Forwarding {
  readonly from: string;
  readonly prefetch: number;
  readonly maxLinks: number;
  destinationsOf(bytes: Buffer): readonly string[];
  onConsuming(): void;
  onDone(): void;
  onEnd(reason: string): void;
}

/** The router's work on one connection. When that ends, all that was in flight is the broker's again. */
export class Shift {
  inFlight = 0;
  /** Credit is in messages, so the largest so far sizes it. */
  private largest = 0;
  private readonly watchdog: NodeJS.Timeout;
  private readonly connection: Connection;
  private readonly receiver: Receiver;
  private readonly forwarder: Forwarder;
  private hasEnded = false;
  private onQuiet: (() => void) | undefined;

  constructor(
    options: ConnectionOptions,
    private readonly host: ShiftHost,
  ) {
    // rhea's window moves only with the oldest message, which may be held for a while.
    const settings = {
      ...options,
      reconnect: false,
      idle_time_out: 30_000,
      tcp_no_delay: true,
      session_buffer_size: Math.max(16_384, 2 * host.prefetch),
    };
    const connection = (this.connection = rhea.create_container().connect(settings));
    const outbox = new Outbox(connection, host.maxLinks);
    this.forwarder = new Forwarder(outbox, host);
    receiveRaw(connection, Infinity);
    corkWrites(connection);
    afterFlow(connection, () => outbox.unblock());
    for (const event of ['disconnected', 'connection_close', 'session_close', 'receiver_close']) {
      connection.on(event, ({ error, receiver, session }: EventContext) =>
        this.end(describe(error ?? receiver?.error ?? session?.error, 'the broker hung up')),
      );
    }
    for (const event of ['error', 'protocol_error'])
      connection.on(event, (error) => this.end(describe(error, event)));
    const receiver = (this.receiver = connection.open_receiver({
      source: host.from,
      credit_window: 0,
      autoaccept: false,
    }));
    receiver.on('receiver_open', () => {
      if (isMissing(receiver.source)) return;
      this.grant();
      host.onConsuming();
    });
    this.watchdog = setInterval(() => {
      if (!receiver.is_open()) return this.end('it does not answer');
      for (const address of outbox.stalled())
        host.complain(`${address} stalled`, `waiting for ${address}, which takes no messages`);
    }, PATIENCE_MILLISECONDS);
    receiver.on('receiver_drained', () => this.grant());
    receiver.on('message', ({ message, delivery, format }: EventContext & { format?: number }) => {
      if (format === ABORTED) delivery?.update(true);
      else void this.route(message as unknown as Buffer, delivery as Delivery);
    });
  }

  /** Takes no more, finishes what it has for up to so long, and closes. */
  async drain(milliseconds: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.onQuiet = resolve;
      timer = setTimeout(resolve, milliseconds);
      if (this.hasEnded || !this.receiver.is_open()) return resolve();
      if (creditOf(this.receiver) > 0) this.receiver.drain_credit();
      this.grant();
    });
    // The broker's answer to the close shows that it has had every acceptance.
    await new Promise<void>((resolve) => {
      clearTimeout(timer);
      if (this.hasEnded || !this.connection.is_open()) return resolve();
      this.onQuiet = undefined;
      this.connection.once('connection_close', () => resolve()).close();
      timer = setTimeout(resolve, 2000);
    });
    clearTimeout(timer);
    this.end('stopped');
  }

  private async route(bytes: Buffer, delivery: Delivery): Promise<void> {
    this.inFlight++;
    this.largest = Math.max(this.largest, bytes.length, 1);
    const served = new Set<string>();
    for (let isDone = false; !isDone;) {
      const addresses = this.host.destinationsOf(bytes).filter((address) => !served.has(address));
      const results = await Promise.all(
        addresses.map((address) => this.forwarder.forward(address, bytes)),
      );
      addresses.forEach((address, index) => results[index] && served.add(address));
      isDone = !results.includes(false);
    }
    if (this.hasEnded) return;
    delivery.accept();
    this.inFlight--;
    this.host.onDone();
    this.grant();
  }

  private grant(): void {
    const inUse = creditOf(this.receiver) + this.inFlight;
    if (this.onQuiet) return inUse === 0 ? this.onQuiet() : undefined;
    const affordable =
      this.largest === 0 ? FIRST_CREDIT : Math.ceil(MOST_BYTES_IN_FLIGHT / this.largest);
    const prefetch = Math.min(this.host.prefetch, affordable);
    if (this.forwarder.stuck > 0 || !this.connection.is_open()) return;
    if (inUse <= prefetch * 0.75) this.receiver.add_credit(prefetch - inUse);
  }

  private end(reason: string): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    clearInterval(this.watchdog);
    this.forwarder.abandon();
    destroySocket(this.connection);
    this.onQuiet?.();
    this.host.onEnd(reason);
  }
}
