/**
 * All that reaches into rhea's insides. Each change is made to one connection or link, never to a
 * prototype, so other users of rhea in the process see nothing of it.
 */
import type { Socket } from 'node:net';
import type { Connection, Delivery, Receiver, Sender, Session } from 'rhea';
import { isWrapper } from '../runtime/index.js';

interface Frame {
  readonly channel: number;
  payload?: Buffer;
  readonly performative: {
    handle: number;
    message_format?: number;
    more?: boolean;
    aborted?: boolean;
    first: number;
    last?: number;
  };
}

interface InnerSession {
  readonly remote: { readonly handles: Record<number, Receiver | undefined> };
  readonly incoming: { process(session: InnerSession): void };
  readonly outgoing: {
    deliveries: unknown;
    readonly next_delivery_id: number;
    readonly next_pending_delivery: number;
    transfer_window(): number;
  };
  links: Record<string, { name: string } | undefined>;
  on_attach(frame: { performative: { name: string } }): void;
}

interface InnerConnection {
  readonly remote_channel_map: Record<number, InnerSession | undefined>;
  readonly socket: { cork(): void; uncork(): void; destroy(error: unknown): void };
  readonly heartbeat_in?: NodeJS.Timeout;
  readonly heartbeat_out?: NodeJS.Timeout;
  input(bytes: Buffer): void;
  on_transfer(frame: Frame): void;
  on_disposition(frame: Frame): void;
  on_flow(frame: Frame): void;
  accept(socket: Socket): void;
  create_session(size?: number): InnerSession;
  _process(): void;
  _register(): void;
}

interface InnerLink {
  readonly local: { readonly attach: Record<string, unknown> };
  readonly credit: number;
  readonly delivery_count: number;
}

/** Formats under which rhea hands over bytes instead of decoding them, and that say what they are. */
export const [RAW, OVERSIZED, ABORTED] = [0xffffff01, 0xffffff02, 0xffffff03];

const inner = (connection: Connection): InnerConnection => connection as unknown as InnerConnection;
const innerLink = (link: Sender | Receiver): InnerLink => link as unknown as InnerLink;

/** From now on, `message` events carry bytes, and their `format` is one of the three above or foreign. */
export function receiveRaw(connection: Connection, maxMessageBytes: number): void {
  const target = inner(connection);
  const onTransfer = target.on_transfer.bind(target);
  const sizes = new WeakMap<Receiver, number>();
  target.on_transfer = (frame) => {
    const { performative } = frame;
    const link = target.remote_channel_map[frame.channel]?.remote.handles[performative.handle];
    if (link !== undefined) {
      const size = (sizes.get(link) ?? 0) + (frame.payload?.length ?? 0);
      const verdict = performative.aborted
        ? ABORTED
        : size > maxMessageBytes
          ? OVERSIZED
          : undefined;
      const unfinished = (link as unknown as { _incomplete?: { format: number } })._incomplete;
      if (unfinished) unfinished.format = verdict ?? unfinished.format;
      else performative.message_format = verdict ?? (performative.message_format || RAW);
      if (verdict !== undefined || frame.payload === undefined) frame.payload = Buffer.alloc(0);
      if (performative.aborted) performative.more = false;
      sizes.set(link, performative.more ? size : 0);
    }
    onTransfer(frame);
  };
}

export interface Hooks {
  /** Gives the part of the input that rhea may see. */
  readonly admit: (bytes: Buffer) => Buffer;
  /** A session's window may have opened. */
  readonly onFlow: () => void;
}

/** Serves a socket, and keeps the peer's faults to its own connection. */
export function acceptHardened(
  connection: Connection,
  socket: Socket,
  { admit, onFlow }: Hooks,
): void {
  const target = inner(connection);
  const input = target.input.bind(target);
  const onDisposition = target.on_disposition.bind(target);
  const createSession = target.create_session.bind(target);
  corkWrites(connection);
  afterFlow(connection, onFlow);
  target.input = guarded(target, (bytes: Buffer) => input(admit(bytes)));
  target.on_disposition = (frame) => {
    // rhea would count through a range of four billion.
    if ((frame.performative.last ?? 0) - frame.performative.first > 2 ** 22)
      throw new RangeError('A disposition is too wide.');
    onDisposition(frame);
  };
  target.create_session = (size) => {
    const session = createSession(size);
    unblockRing(session as unknown as Session);
    allowEqualNames(session);
    return session;
  };
  target.accept(socket);
}

/** rhea writes each frame by itself. This makes one system call of a turn's frames. */
export function corkWrites(connection: Connection): void {
  const target = inner(connection);
  target._process = guarded(target, target._process.bind(target));
}

function guarded<Args extends unknown[]>(
  target: InnerConnection,
  work: (...args: Args) => void,
): (...args: Args) => void {
  return (...args) => {
    target.socket.cork();
    try {
      work(...args);
    } catch (error) {
      target.socket.destroy(error);
    } finally {
      target.socket.uncork();
    }
  };
}

export function afterFlow(connection: Connection, callback: () => void): void {
  const target = inner(connection);
  const onFlow = target.on_flow.bind(target);
  target.on_flow = (frame) => {
    onFlow(frame);
    callback();
  };
}

/** Also stops the heartbeats, whose timers would keep the process alive. */
export function destroySocket(connection: Connection): void {
  const target = inner(connection);
  target.socket.destroy(undefined);
  // Later, as input that is being read sets them again.
  setImmediate(() => [target.heartbeat_in, target.heartbeat_out].forEach(clearTimeout));
}

export function unblockRing(session: Session): void {
  const target = session as unknown as InnerSession;
  target.outgoing.deliveries = new Outstanding(target);
}

/** rhea knows a link by its name alone, but Proton gives a sender and a receiver the same one. */
function allowEqualNames(session: InnerSession): void {
  const onAttach = session.on_attach.bind(session);
  let attaches = 0;
  session.links = Object.create(null) as InnerSession['links'];
  session.on_attach = (frame) => {
    const { name } = frame.performative;
    const earlier = session.links[name];
    if (earlier !== undefined) session.links[(earlier.name = `\0${attaches++}`)] = earlier;
    delete session.links[name];
    onAttach(frame);
  };
}

/** In place of rhea's ring of sent deliveries, in which one that stays unsettled soon blocks its session. */
class Outstanding {
  private readonly deliveries = new Map<number, Delivery>();
  private sweepAt = 64;

  constructor(private readonly session: InnerSession) {}

  available(): number {
    return Number.MAX_SAFE_INTEGER;
  }

  push(delivery: Delivery): void {
    this.deliveries.set(delivery.id, delivery);
  }

  by_id(id: number): Delivery | undefined {
    return this.deliveries.get(id);
  }

  pop_if(isDone: (delivery: Delivery) => boolean): void {
    if (this.deliveries.size > 64 && this.deliveries.size < this.sweepAt) return;
    for (const [id, delivery] of this.deliveries) {
      if (id >= this.session.outgoing.next_pending_delivery) break;
      if (isDone(delivery) || delivery.link.is_closed()) this.deliveries.delete(id);
    }
    this.sweepAt = 2 * this.deliveries.size;
  }
}

/** rhea would merge this outcome with that of the delivery before or after it. */
export function rejectAlone(
  delivery: Delivery,
  error: { condition: string; description: string },
): void {
  const session = delivery.link.session as unknown as InnerSession;
  session.incoming.process(session);
  delivery.reject(error);
  session.incoming.process(session);
}

export function setOnAttach(link: Sender | Receiver, field: string, value: unknown): void {
  innerLink(link).local.attach[field] = value;
}

export function creditOf(link: Receiver): number {
  return innerLink(link).credit;
}

/** The delivery count up to which the peer has given credit. */
export function creditLimit(sender: Sender): number {
  return innerLink(sender).delivery_count + innerLink(sender).credit;
}

/** Whether the peer's session would take one more transfer now. */
export function hasWindow(sender: Sender): boolean {
  const { outgoing } = sender.session as unknown as InnerSession;
  return outgoing.transfer_window() > outgoing.next_delivery_id - outgoing.next_pending_delivery;
}

export function finishDrain(sender: Sender): void {
  sender.set_drained(true);
  inner(sender.connection)._register();
}

/** In place of a terminus that is null, or a coordinator, rhea gives a wrapped null. */
export function isMissing(terminus: unknown): boolean {
  return !terminus || isWrapper(terminus);
}
