/** So many are woken in one turn. Waking thousands at once would have all but a few wait again. */
const BATCH = 16;

/** Callbacks that wait for room, first come first served. */
export class WaitingLine {
  private readonly waiting = new Set<() => void>();
  private next: NodeJS.Immediate | undefined;

  constructor(private readonly hasRoom: () => boolean) {}

  join(callback: () => void): void {
    this.waiting.add(callback);
  }

  leave(callback: () => void): void {
    this.waiting.delete(callback);
  }

  /** There may be room now. */
  advance(): void {
    if (this.waiting.size === 0 || this.next !== undefined) return;
    let woken = 0;
    for (const callback of this.waiting) {
      if (!this.hasRoom()) return;
      if (woken++ === BATCH) break;
      this.waiting.delete(callback);
      callback();
    }
    if (this.waiting.size === 0) return;
    this.next = setImmediate(() => {
      this.next = undefined;
      this.advance();
    });
  }
}
