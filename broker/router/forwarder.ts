import { withAnnotations } from '../edit-message.js';
import type { Outbox } from './outbox.js';

const [FIRST_PAUSE, LONGEST_PAUSE] = [200, 10_000];

export function backoff(failures: number): number {
  return Math.min(FIRST_PAUSE * 2 ** (failures - 1), LONGEST_PAUSE);
}

export interface Forwarding {
  readonly attempts: number;
  isDestination(address: string): boolean;
  parkingPlaces(): readonly string[];
  /** One line about a destination. Repeats may be left out. */
  complain(address: string, line: string): void;
  count(event: 'retried' | 'parked'): void;
}

/**
 * Gets a message to a destination, or else parks it. It never gives one back to the source: a quorum
 * queue drops a message after twenty deliveries.
 */
export class Forwarder {
  /** How many messages have nowhere to go. While there is one, intake stops. */
  stuck = 0;
  private readonly timers = new Set<NodeJS.Timeout>();

  constructor(
    private readonly outbox: Outbox,
    private readonly policy: Forwarding,
  ) {}

  /** False if it was stuck, and the routes have since dropped the address. */
  async forward(address: string, bytes: Buffer): Promise<boolean> {
    const { policy } = this;
    let refusal = await this.insist(address, bytes);
    if (refusal === undefined || (await this.park(address, bytes, refusal))) return true;
    this.stuck++;
    do {
      if (!policy.isDestination(address)) {
        this.stuck--;
        return false;
      }
      policy.complain(
        `${address} stuck`,
        `intake is stopped: ${address} refuses a message (${refusal}), and there is nowhere to park it`,
      );
      refusal = await this.insist(address, bytes);
    } while (refusal !== undefined && !(await this.park(address, bytes, refusal)));
    this.stuck--;
    return true;
  }

  /** The connection is gone, and the broker will deliver these messages again. */
  abandon(): void {
    for (const timer of this.timers) clearTimeout(timer);
  }

  /** Gives the last refusal, if every attempt met one. */
  private async insist(address: string, bytes: Buffer): Promise<string | undefined> {
    for (let attempt = 1; ; attempt++) {
      const refusal = await new Promise<string | undefined>((resolve) =>
        this.outbox.send(address, bytes, resolve),
      );
      if (refusal === undefined) return undefined;
      this.policy.complain(address, `${address} refuses a message: ${refusal}`);
      await this.pause(backoff(attempt));
      if (attempt >= this.policy.attempts) return refusal;
      this.policy.count('retried');
    }
  }

  private async park(address: string, bytes: Buffer, refusal: string): Promise<boolean> {
    const parked = Buffer.from(
      withAnnotations(bytes, {
        'x-opt-failure-destination': address,
        'x-opt-failure-reason': refusal,
      }),
    );
    for (const place of this.policy.parkingPlaces()) {
      if (place === address || (await this.insist(place, parked)) !== undefined) continue;
      this.policy.count('parked');
      this.policy.complain(`${address} parked`, `parked a message for ${address} at ${place}`);
      return true;
    }
    return false;
  }

  private pause(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => resolve(void this.timers.delete(timer)), milliseconds);
      this.timers.add(timer);
    });
  }
}
