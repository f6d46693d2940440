import { randomInt } from 'node:crypto';
import type { Socket } from 'node:net';
import type { Connection, EventContext, Receiver, Sender } from 'rhea';
import { FilterError } from '../../compiler/diagnostics/diagnostic.js';
import { errorFor } from '../links/negotiate.js';
import { acceptHardened, destroySocket, receiveRaw, setOnAttach } from '../rhea-internals.js';
import { type Addresses, Refusal } from './addresses.js';
import { FrameGate } from './frame-gate.js';
import { InboundLink, type Intake } from './inbound-link.js';
import { OutboundLink } from './outbound-link.js';

const OPENING_MILLISECONDS = 30_000;
const KEEPALIVE_MILLISECONDS = 30_000;
const CLOSING_MILLISECONDS = 1000;

/** One client's connection, and its links. */
export class Peer {
  /** Random, as it is stored with messages and must not recur after a restart. */
  private readonly origin = randomInt(1, 2 ** 48);
  private readonly links = new Map<Sender | Receiver, InboundLink | OutboundLink>();
  /** Those that wait for the socket or their session's window. */
  private readonly blocked = new Set<OutboundLink>();

  constructor(
    private readonly connection: Connection,
    private readonly socket: Socket,
    private readonly addresses: Addresses,
    intake: Intake,
  ) {
    const gate = new FrameGate();
    receiveRaw(connection, intake.maxMessageBytes);
    const on = (events: string, handle: (context: EventContext) => unknown): void => {
      for (const event of events.split(' ')) connection.on(event, handle);
    };
    on('sender_open', ({ sender }) =>
      this.attach(sender as Sender, new OutboundLink(sender as Sender, socket, this.blocked)),
    );
    on('receiver_open', ({ receiver }) =>
      this.attach(receiver as Receiver, new InboundLink(receiver as Receiver, intake)),
    );
    on('sender_close receiver_close', ({ sender, receiver }) =>
      this.closeLink((sender ?? receiver) as Sender),
    );
    on('session_close', ({ session }) => this.closeLinks((link) => link.session === session));
    on('connection_close', () => this.closeLinks());
    on('connection_error disconnected', () => this.hangUp());
    on('error protocol_error', () => socket.destroy());
    on('connection_open', () => socket.setTimeout(0));
    socket
      .setTimeout(OPENING_MILLISECONDS, () => socket.destroy())
      .setNoDelay()
      .setKeepAlive(true, KEEPALIVE_MILLISECONDS);
    socket.on('close', () => {
      this.closeLinks();
      destroySocket(connection);
    });
    const unblock = (): void => {
      for (const link of this.blocked) link.grantSoon();
      this.blocked.clear();
    };
    socket.on('drain', unblock);
    acceptHardened(connection, socket, { admit: (bytes) => gate.admit(bytes), onFlow: unblock });
  }

  closeLinks(isEnding: (link: Sender | Receiver) => boolean = () => true): void {
    for (const link of this.links.keys()) if (isEnding(link)) this.closeLink(link);
  }

  /** Tells the client why, and does not wait long for its answer. */
  dismiss(): void {
    this.connection.close({
      condition: 'amqp:connection:forced',
      description: 'The broker is stopping.',
    });
    this.hangUp();
  }

  private hangUp(): void {
    this.closeLinks();
    setImmediate(() => this.socket.end());
    setTimeout(() => this.socket.destroy(), CLOSING_MILLISECONDS).unref();
  }

  private attach(link: Sender | Receiver, handler: InboundLink | OutboundLink): void {
    try {
      handler.open(this.addresses, this.origin);
      this.links.set(link, handler);
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof FilterError)) throw error;
      const { condition, description } = error instanceof Refusal ? error : errorFor(error);
      setOnAttach(link, 'source', undefined);
      link.close({ condition, description });
    }
  }

  private closeLink(link: Sender | Receiver): void {
    this.links.get(link)?.close();
    this.links.delete(link);
  }
}
