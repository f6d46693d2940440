import type { Address } from './addresses.js';

/** The messages of queues that one client has been sent, and has not settled. */
export class Holdings {
  bytes = 0;
  private readonly counts = new Map<Address, number>();

  has(queue: Address): boolean {
    return this.counts.has(queue);
  }

  add(queue: Address, bytes: number): void {
    this.bytes += bytes;
    this.counts.set(queue, (this.counts.get(queue) ?? 0) + 1);
  }

  remove(queue: Address, bytes: number): void {
    this.bytes -= bytes;
    const count = (this.counts.get(queue) ?? 0) - 1;
    if (count > 0) this.counts.set(queue, count);
    else this.counts.delete(queue);
  }
}
