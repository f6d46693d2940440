import * as runtime from '../../runtime/index.js';
import type { Numeric, Value } from '../../runtime/index.js';
import { type Data, Literals } from '../shapes/literals.js';
import type { Shape } from '../shapes/shape.js';
import type { Anchor } from './anchors.js';
import { RangeTable } from './range-table.js';
import { type Update, updateIn, type Visitor } from './table.js';
import { AffixTable, SubstringTable } from './text-tables.js';

type Key = string | Numeric | boolean;

const NO_LITERALS = new Literals([]);

/** All the anchors on one field, in one node of the index. */
export class FieldTables<Slot> {
  /** How many anchors it holds. */
  count = 0;
  /** How many of them a date's text could meet. */
  private times = 0;
  private readonly equal = new Map<Key, Slot>();
  private ranges: RangeTable<Slot> | undefined;
  private prefixes: AffixTable<Slot> | undefined;
  private suffixes: AffixTable<Slot> | undefined;
  private substrings: SubstringTable<Slot> | undefined;

  /** `reader` is the shape of the bare field. */
  constructor(readonly reader: Shape) {}

  /** Updates each slot of the anchor. `change` says whether that adds a filter or removes one. */
  update(anchor: Anchor, data: Data, change: 1 | -1, update: Update<Slot>): void {
    this.count += change;
    if ('hasTimes' in anchor && anchor.hasTimes) this.times += change;
    switch (anchor.kind) {
      case 'equal': {
        const keys: Key[] = [];
        for (const value of anchor.values(data)) addKeys(keys, value);
        // 2 and 2.0 are two members with one key.
        for (const key of keys.length > 1 ? new Set(keys) : keys) updateIn(this.equal, key, update);
        return;
      }
      case 'range': {
        const low = anchor.low === undefined ? -Infinity : roughly(data[anchor.low] as Value);
        const high = anchor.high === undefined ? Infinity : roughly(data[anchor.high] as Value);
        // Nothing lies beside NaN.
        if (!Number.isNaN(low) && !Number.isNaN(high))
          (this.ranges ??= new RangeTable()).update(low, high, update);
        return;
      }
      case 'startsWith':
        return (this.prefixes ??= new AffixTable(1)).update(anchor.text(data), update);
      case 'endsWith':
        return (this.suffixes ??= new AffixTable(-1)).update(anchor.text(data), update);
      case 'includes':
        return (this.substrings ??= new SubstringTable()).update(anchor.text(data), change, update);
    }
  }

  probe(message: unknown, visitor: Visitor<Slot>): void {
    const value = this.reader.valueBegun(message, NO_LITERALS);
    if (typeof value === 'string') {
      this.probeKey(value, visitor);
      this.prefixes?.probe(value, visitor);
      this.suffixes?.probe(value, visitor);
      this.substrings?.probe(value, visitor);
      if (this.times > 0) this.probeNumber(runtime.parseDate(value), visitor);
    } else if (typeof value === 'number') {
      this.probeNumber(value, visitor);
    } else if (typeof value === 'boolean') {
      this.probeKey(value, visitor);
    } else if (value !== null) {
      if (value instanceof runtime.Binary && this.equal.size > 0)
        this.probeKey(runtime.toHex(value.bytes), visitor);
      this.probeNumber(magnitudeOf(value), visitor);
    }
  }

  private probeNumber(number: Numeric | undefined, visitor: Visitor<Slot>): void {
    if (number === undefined) return;
    this.probeKey(runtime.numberKey(number), visitor);
    this.ranges?.probe(Number(number), visitor);
  }

  private probeKey(key: Key, visitor: Visitor<Slot>): void {
    const slot = this.equal.size === 0 ? undefined : this.equal.get(key);
    if (slot !== undefined) visitor.visit(slot);
  }
}

/** The keys of all the values that can equal this one. A date's text has two. */
function addKeys(keys: Key[], value: Value): void {
  if (typeof value === 'string' || typeof value === 'boolean') keys.push(value);
  if (value instanceof runtime.Binary) keys.push(runtime.toHex(value.bytes));
  const number = typeof value === 'string' ? runtime.parseDate(value) : magnitudeOf(value);
  if (number !== undefined) keys.push(runtime.numberKey(number));
}

function magnitudeOf(value: Value): Numeric | undefined {
  return value instanceof runtime.Timestamp ? value.milliseconds : runtime.numberOf(value);
}

/** Rounding keeps the order, so a range with both ends inside still holds all that it held. */
function roughly(value: Value): number {
  return Number(magnitudeOf(value));
}
