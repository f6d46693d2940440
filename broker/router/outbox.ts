import type { Connection, Delivery, EventContext, Sender, Session } from 'rhea';
import { creditLimit, hasWindow, unblockRing } from '../rhea-internals.js';

/** Undefined if the destination accepted the message, else why not. */
export type Reply = (refusal: string | undefined) => void;

interface Parcel {
  readonly bytes: Buffer;
  readonly reply: Reply;
}

interface Destination {
  readonly address: string;
  waiting: Parcel[];
  readonly unsettled: Map<Delivery, Reply>;
  sender: Sender | undefined;
  /** rhea counts a message only once it is written. */
  sent: number;
}

/** Sends to any number of addresses over a bounded number of links, which open on demand. */
export class Outbox {
  /** The least recently used comes first. */
  private readonly destinations = new Map<string, Destination>();
  private readonly linkless = new Set<Destination>();
  /** Those that wait for the session, which has no event for it. */
  private readonly blocked = new Set<Destination>();
  /** With those that are closing, which still hold a handle. */
  private readonly links = new Map<Sender, Destination | undefined>();
  private session: Session | undefined;
  private closing = 0;
  private firstInLine = new WeakSet<Parcel>();

  constructor(
    private readonly connection: Connection,
    private readonly maxLinks: number,
  ) {}

  send(address: string, bytes: Buffer, reply: Reply): void {
    const destination = this.destinations.get(address) ?? {
      address,
      waiting: [],
      unsettled: new Map<Delivery, Reply>(),
      sender: undefined,
      sent: 0,
    };
    this.destinations.delete(address);
    this.destinations.set(address, destination);
    destination.waiting.push({ bytes, reply });
    if (destination.sender) return this.flush(destination);
    this.linkless.add(destination);
    this.openLinks();
  }

  /** The peer has sent a flow. */
  unblock(): void {
    for (const destination of [...this.blocked])
      if (this.blocked.delete(destination)) this.flush(destination);
  }

  /** The addresses at which one message has been first in line since the last call. */
  stalled(): string[] {
    const before = this.firstInLine;
    const lines = [...this.destinations.values()].filter(({ waiting }) => waiting.length > 0);
    this.firstInLine = new WeakSet(lines.map(({ waiting }) => waiting[0] as Parcel));
    return lines
      .filter(({ waiting }) => before.has(waiting[0] as Parcel))
      .map(({ address }) => address);
  }

  private openLinks(): void {
    for (const destination of this.linkless) {
      if (this.links.size >= this.maxLinks) break;
      this.linkless.delete(destination);
      destination.sender = (this.session ??= this.openSession()).open_sender({
        target: destination.address,
      });
      this.links.set(destination.sender, destination);
    }
    for (const { address, sender, waiting, unsettled } of this.destinations.values()) {
      if (this.closing >= this.linkless.size) break;
      if (sender === undefined || waiting.length + unsettled.size > 0) continue;
      this.destinations.delete(address);
      this.links.set(sender, undefined);
      this.closing++;
      sender.close();
    }
  }

  private openSession(): Session {
    const session = this.connection.create_session();
    unblockRing(session);
    const on = (
      event: string,
      handle: (destination: Destination, context: EventContext) => void,
    ): void => {
      session.on(event, (context: EventContext) => {
        const destination = this.links.get(context.sender as Sender);
        if (destination) handle(destination, context);
      });
    };
    on('sendable', (destination) => this.flush(destination));
    for (const outcome of ['accepted', 'rejected', 'released', 'modified', 'settled']) {
      on(outcome, (destination, { delivery }) =>
        this.settle(destination, delivery as Delivery, outcome),
      );
    }
    session.on('sender_close', ({ sender }: EventContext) =>
      this.lose(sender as Sender, describe(sender?.error, 'the link was closed')),
    );
    session.on('session_close', () => {
      this.session = undefined;
      for (const sender of [...this.links.keys()])
        this.lose(sender, describe(session.error, 'the session was ended'));
    });
    session.begin();
    return session;
  }

  private flush(destination: Destination): void {
    const { sender, waiting, unsettled } = destination;
    if (sender === undefined || !sender.is_open()) return;
    // A message without credit would hold up the whole session, and every other destination.
    while (waiting.length > 0 && destination.sent < creditLimit(sender)) {
      if (!hasWindow(sender)) return void this.blocked.add(destination);
      const { bytes, reply } = waiting.shift() as Parcel;
      unsettled.set(sender.send(bytes, undefined, 0), reply);
      destination.sent++;
    }
  }

  private settle({ unsettled }: Destination, delivery: Delivery, outcome: string): void {
    const reply = unsettled.get(delivery);
    if (!unsettled.delete(delivery)) return;
    const { error } = (delivery.remote_state ?? {}) as { error?: unknown };
    reply?.(outcome === 'accepted' ? undefined : describe(error, outcome));
    if (this.linkless.size > 0) this.openLinks();
  }

  private lose(sender: Sender, reason: string): void {
    const destination = this.links.get(sender);
    if (!this.links.delete(sender)) return;
    if (destination === undefined) this.closing--;
    else {
      this.destinations.delete(destination.address);
      destination.sender = undefined;
      for (const reply of [
        ...destination.unsettled.values(),
        ...destination.waiting.map((parcel) => parcel.reply),
      ])
        reply(reason);
    }
    // rhea frees the handle a little later.
    setImmediate(() => this.connection.is_open() && this.openLinks());
  }
}

export function describe(error: unknown, otherwise: string): string {
  const { condition, description, message } = (error ?? {}) as Record<string, string | undefined>;
  return [condition, description ?? message].filter(Boolean).join(': ') || otherwise;
}
