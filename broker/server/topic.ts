import { FilterTable } from '../../compiler/index/filter-table.js';
import { LAYOUTS } from '../../compiler/layouts/index.js';
import { MOST_COMPILED_SHAPES } from '../../compiler/shapes/shape-cache.js';
import type { Delivery, Subscription } from '../queue/consumer.js';
import { SelectorQueue } from '../queue/selector-queue.js';
import type { Selector } from '../selector.js';
import { MemoryStore } from '../stores/memory-store.js';

const MOST_BACKLOG_BYTES = 64 * 1024 * 1024;

export interface TopicSubscriber {
  readonly selector: Selector;
  readonly skipOrigin: number;
  readonly onDelivery: (delivery: Delivery) => void;
  /** It has fallen too far behind, and must be closed. */
  readonly onOverflow: () => void;
}

interface Backlog extends TopicSubscriber {
  readonly store: MemoryStore;
  readonly queue: SelectorQueue;
}

/** Gives each message to every subscriber whose filter is true. Each has a backlog of its own, in memory. */
export class Topic {
  private readonly index = new FilterTable<Backlog>(LAYOUTS.wire, MOST_COMPILED_SHAPES);

  publish(bytes: Uint8Array, origin: number): Promise<void> {
    for (const { queue, store, skipOrigin, onOverflow } of this.index.match(bytes)) {
      if (store.usage.bytes > MOST_BACKLOG_BYTES) onOverflow();
      else if (origin !== skipOrigin) void queue.publish(bytes);
    }
    return Promise.resolve();
  }

  subscribe(subscriber: TopicSubscriber): Subscription {
    const store = new MemoryStore();
    const backlog = { ...subscriber, store, queue: new SelectorQueue({ store }) };
    const subscription = backlog.queue.subscribe(subscriber.onDelivery);
    const close = subscription.close.bind(subscription);
    this.index.add(backlog, subscriber.selector);
    subscription.close = () => {
      this.index.delete(backlog);
      close();
      backlog.queue.close();
    };
    return subscription;
  }
}
