import type { Socket } from 'node:net';
import type { Delivery as Transfer, EventContext, Sender } from 'rhea';
import type { AcceptedFilter } from '../links/link-filter.js';
import { acceptFilters } from '../links/negotiate.js';
import type { Delivery, Subscription } from '../queue/consumer.js';
import { creditLimit, finishDrain, hasWindow, isMissing, setOnAttach } from '../rhea-internals.js';
import { type Addresses, notImplemented } from './addresses.js';
import { Topic } from './topic.js';

/** However much credit a client gives, so many messages go out before the socket is looked at again. */
const BATCH = 256;
const PRESETTLED = 1;

interface Outcome {
  readonly constructor: { readonly composite_type?: string };
  readonly delivery_failed?: boolean;
  readonly undeliverable_here?: boolean;
}

/** A client's receiver, as a subscription. */
export class OutboundLink {
  private readonly unsettled = new Map<Transfer, Delivery>();
  private subscription: Subscription | undefined;
  /** rhea counts a message only once it is written, which is too late to know what credit is left. */
  private deliveryCount = 0;
  private isDraining = false;
  private granting: NodeJS.Immediate | undefined;

  constructor(
    private readonly sender: Sender,
    private readonly socket: Socket,
    private readonly blocked: Set<OutboundLink>,
  ) {}

  /** Throws a Refusal or a FilterError, or detaches the link itself. */
  open(addresses: Addresses, origin: number): void {
    const { sender } = this;
    const { source } = sender;
    if (isMissing(source))
      throw notImplemented('links without a source, which resume durable subscriptions');
    const node = addresses.resolve(source);
    if (!(node instanceof Topic) && source.distribution_mode === 'copy')
      throw notImplemented('browsing a queue');
    const isShared = [source.capabilities].flat().includes('shared');
    if (node instanceof Topic && (source.durable || isShared))
      throw notImplemented('durable or shared topic subscriptions');
    const filter = acceptFilters(sender, { noLocal: true }) as AcceptedFilter | undefined;
    if (filter === undefined) return;
    const skipOrigin = filter.noLocal ? origin : 0;
    const onDelivery = (delivery: Delivery): void => this.send(delivery);
    const onOverflow = (): void => {
      this.close();
      sender.close({
        condition: 'amqp:resource-limit-exceeded',
        description: 'This subscriber is too far behind the topic.',
      });
    };
    this.subscription =
      node instanceof Topic
        ? node.subscribe({ selector: filter.selector, skipOrigin, onDelivery, onOverflow })
        : node.subscribe(onDelivery, { filter, skipOrigin });
    sender.set_target({ address: sender.target?.address });
    setOnAttach(sender, 'snd_settle_mode', sender.snd_settle_mode === PRESETTLED ? PRESETTLED : 0);
    this.listen();
  }

  /** Passes the client's credit on, in a later turn, by which the attach has been answered. */
  grantSoon(): void {
    this.granting ??= setImmediate(() => {
      this.granting = undefined;
      const { subscription } = this;
      if (subscription === undefined) return;
      const isBlocked = this.socket.writableNeedDrain || !hasWindow(this.sender);
      if (isBlocked) this.blocked.add(this);
      subscription.credit = isBlocked ? 0 : Math.min(this.creditLeft, BATCH);
      if (this.isDraining) subscription.whenIdle(() => this.endDrain(subscription));
    });
  }

  close(): void {
    const { subscription } = this;
    this.subscription = undefined;
    // rhea tells of an outcome only later, even if it came before the detach.
    for (const transfer of this.unsettled.keys()) this.settle(transfer);
    subscription?.close();
  }

  private get creditLeft(): number {
    return creditLimit(this.sender) - this.deliveryCount;
  }

  private listen(): void {
    const { sender } = this;
    sender.on('sender_flow', () => {
      this.isDraining = false;
      if (this.subscription)
        this.subscription.credit = Math.min(this.subscription.credit, this.creditLeft);
      this.grantSoon();
    });
    sender.on('sender_draining', () => (this.isDraining = true));
    for (const event of ['accepted', 'rejected', 'released', 'modified', 'settled']) {
      sender.on(event, ({ delivery }: EventContext) => this.settle(delivery as Transfer));
    }
  }

  private send(delivery: Delivery): void {
    this.grantSoon();
    // What rhea cannot write at once stays in the queue, where a detach does not lose it.
    if (!hasWindow(this.sender)) {
      (this.subscription as Subscription).credit = 0;
      return delivery.release();
    }
    const { buffer, byteOffset, length } = delivery.bytes;
    const transfer = this.sender.send(Buffer.from(buffer, byteOffset, length), undefined, 0);
    this.deliveryCount++;
    if (this.sender.snd_settle_mode === PRESETTLED) delivery.accept();
    else this.unsettled.set(transfer, delivery);
    if (!hasWindow(this.sender)) (this.subscription as Subscription).credit = 0;
  }

  private endDrain(subscription: Subscription): void {
    // Out of credit only for this batch: the next goes on.
    if (!this.isDraining || (subscription.credit === 0 && this.creditLeft > 0)) return;
    this.isDraining = false;
    subscription.credit = 0;
    this.deliveryCount = creditLimit(this.sender);
    finishDrain(this.sender);
  }

  private settle(transfer: Transfer): void {
    const delivery = this.unsettled.get(transfer);
    const state = transfer.remote_state as Outcome | undefined;
    const outcome = state?.constructor.composite_type;
    if (
      delivery === undefined ||
      ((outcome === undefined || outcome === 'received') && !transfer.remote_settled)
    )
      return;
    this.unsettled.delete(transfer);
    if (!transfer.remote_settled && this.subscription) transfer.update(true);
    if (outcome === 'accepted') delivery.accept();
    else if (outcome === 'rejected') delivery.reject();
    else if (outcome === 'released') delivery.release();
    else
      delivery.modify({
        failed: outcome !== 'modified' || state?.delivery_failed,
        undeliverableHere: state?.undeliverable_here,
      });
  }
}
