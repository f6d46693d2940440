import type { TerminusOptions } from 'rhea';
import { excerpt } from '../../compiler/diagnostics/quote.js';
import { SelectorQueue } from '../queue/selector-queue.js';
import type { Storage } from '../stores/store.js';
import { Topic } from './topic.js';

export interface QueueSettings {
  readonly selectors?: boolean;
  /** Copies or moves a message that a filter fails on to `NAME.failed`. */
  readonly onFailure?: 'copy' | 'move';
}

/** Why a link is detached. */
export class Refusal extends Error {
  constructor(
    readonly condition: string,
    readonly description: string,
  ) {
    super(description);
  }
}

export function notImplemented(what: string): Refusal {
  return new Refusal('amqp:not-implemented', `This broker does not support ${what}.`);
}

const TOPIC_PREFIX = 'topic://';
const [MOST_ADDRESSES, LONGEST_ADDRESS] = [100_000, 512];

/** The queues and topics, each made on first use. */
export class Addresses {
  private readonly queues = new Map<string, SelectorQueue>();
  private readonly topics = new Map<string, Topic>();

  constructor(
    private readonly storage: Storage,
    private readonly settings: ReadonlyMap<string, QueueSettings>,
    private readonly log: (line: string) => void,
    private readonly onRemoval: () => void,
  ) {
    // Their expired messages must go even if nobody attaches.
    for (const name of storage.names()) this.queue(name);
  }

  resolve(terminus: TerminusOptions): SelectorQueue | Topic {
    const { address, dynamic, capabilities } = terminus as Partial<TerminusOptions>;
    if (dynamic) throw notImplemented('dynamic addresses');
    if (typeof address !== 'string' || address === '')
      throw notImplemented('links without an address');
    if (Buffer.byteLength(address) > LONGEST_ADDRESS)
      throw new Refusal('amqp:invalid-field', `An address may be ${LONGEST_ADDRESS} bytes long.`);
    const hasPrefix = address.startsWith(TOPIC_PREFIX);
    const isTopic = hasPrefix || [capabilities].flat().includes('topic');
    const name = hasPrefix ? address.slice(TOPIC_PREFIX.length) : address;
    const known = (isTopic ? this.topics : this.queues).get(name);
    if (known) return known;
    if (this.queues.size + this.topics.size >= MOST_ADDRESSES)
      throw new Refusal(
        'amqp:resource-limit-exceeded',
        `The broker has ${MOST_ADDRESSES} addresses already.`,
      );
    return isTopic ? (this.topics.set(name, new Topic()).get(name) as Topic) : this.queue(name);
  }

  close(): void {
    for (const queue of this.queues.values()) queue.close();
  }

  private queue(name: string): SelectorQueue {
    let queue = this.queues.get(name);
    if (queue !== undefined) return queue;
    const { selectors, onFailure: action } = this.settings.get(name) ?? {};
    queue = new SelectorQueue({
      store: this.storage.store(name),
      selectors,
      onFailure: action && { action, to: this.queue(`${name}.failed`) },
      log: (line) => this.log(`${excerpt(name)}: ${line}`),
      onRemoval: this.onRemoval,
    });
    this.queues.set(name, queue);
    return queue;
  }
}
