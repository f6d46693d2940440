import { Entry } from './entry.js';
import type { Visitor } from './table.js';
import type { Slot } from './tree.js';

/** One message's way through the tree. */
export class Search<Id> implements Visitor<Slot<Id>> {
  readonly ids: Id[] = [];
  candidates = 0;
  private seenEntries: Set<Entry<Id>> | undefined;
  private seenSlots: Set<Slot<Id>> | undefined;

  constructor(private readonly message: unknown) {}

  visit(slot: Slot<Id>): void {
    if (slot instanceof Entry) {
      this.test(slot);
    } else if (Array.isArray(slot)) {
      for (let index = 0; index < slot.length; index++) this.test(slot[index] as Entry<Id>);
    } else {
      if (slot.scanned.size > 0) for (const entry of slot.scanned) this.test(entry);
      for (const tables of slot.fields.values()) tables.probe(this.message, this);
    }
  }

  visitOnce(slot: Slot<Id>): void {
    if (isNew((this.seenSlots ??= new Set()), slot)) this.visit(slot);
  }

  private test(entry: Entry<Id>): void {
    const { plan } = entry;
    if (plan.mayRepeat && !isNew((this.seenEntries ??= new Set()), entry)) return;
    this.candidates++;
    if (!plan.shape.testBegun(this.message, entry)) return;
    this.ids.push(entry.id);
    if (entry.moreIds !== undefined) for (const id of entry.moreIds) this.ids.push(id);
  }
}

function isNew<Item>(seen: Set<Item>, item: Item): boolean {
  const { size } = seen;
  return seen.add(item).size > size;
}
