/** What became of one publisher's messages, which it numbers from 0. */
export class Ledger {
  sent = 0;
  bytes = 0;
  duplicates = 0;
  /** First deliveries that came after a later message's. */
  outOfOrder = 0;
  damaged = 0;
  readonly accepted = new Set<number>();
  private readonly delivered = new Set<number>();
  private latest = -1;

  constructor(readonly name: string) {}

  get missing(): number {
    let missing = 0;
    for (const number of this.accepted) if (!this.delivered.has(number)) missing++;
    return missing;
  }

  noteDelivery(number: number, isWhole: boolean): void {
    if (!isWhole) this.damaged++;
    if (this.delivered.has(number)) return void this.duplicates++;
    this.delivered.add(number);
    if (number < this.latest) this.outOfOrder++;
    this.latest = Math.max(this.latest, number);
  }
}
