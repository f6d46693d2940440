/** Hands out channels or handles, and takes them back. */
export class Numbering {
  private next = 0;
  private readonly freed: number[] = [];

  get inUse(): number {
    return this.next - this.freed.length;
  }

  take(): number {
    return this.freed.pop() ?? this.next++;
  }

  free(number: number): void {
    this.freed.push(number);
  }
}
