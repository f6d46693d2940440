/**
 * Reads LMDB's own file format with plain reads. LMDB maps the file and trusts it, so damage would end the
 * process with a signal. There are no checksums: this proves the structure, not the bytes of a value.
 */
import { fstatSync, readSync } from 'node:fs';

/** Says what is wrong with a file. */
export class Damage extends Error {}

/** Where things are, in the 64-bit little-endian layout. */
const PAGE = { number: 0, transaction: 8, flags: 18, lower: 20, upper: 22, span: 20, length: 24 };
const META = { magic: 24, version: 28, mapSize: 40, free: 48, main: 96, lastPage: 144, id: 152 };
const TREE = { flags: 4, depth: 6, entries: 32, root: 40, length: 48 };
const NODE = { flags: 4, keyLength: 6, length: 8 };

const [MAGIC, VERSION, META_LENGTH] = [0xbeefc0de, 2, 160];
const [BRANCH, LEAF, OVERFLOW, META_PAGE] = [1, 2, 4, 8];
const [BIG_VALUE, TABLE_VALUE] = [1, 2];
/** Those of the free list's flags that are not about syncing or the path. */
const [LAYOUT_FLAGS, INTEGER_KEYS] = [0x207f, 8];
const [DEEPEST_TREE, LARGEST_MAP] = [32, 2 ** 46];

/** `value` reads the entry's value, which is good until the visit ends. */
export type Visit = (key: Buffer, length: number, value: () => Buffer) => void;

/** The file's latest transaction. Everything here throws Damage. */
export class LmdbFile {
  readonly transaction: number;
  private readonly size: number;
  private readonly pageSize: number;
  private readonly lastPage: number;
  private readonly meta: Buffer;

  constructor(private readonly descriptor: number) {
    this.size = fstatSync(descriptor).size;
    if (this.size === 0) throw new Damage('it is empty');
    const first = this.readMeta(0);
    this.pageSize = first.readUInt32LE(META.free);
    if (!Number.isInteger(Math.log2(this.pageSize)) || this.pageSize < 256 || this.pageSize > 65536)
      throw overwritten(0);
    this.expectBytes(2 * this.pageSize);
    const second = this.readMeta(this.pageSize);
    // Commits take turns at the two, and LMDB would quietly fall back on the older one.
    const lead = numberAt(second, META.id) - numberAt(first, META.id);
    this.meta = lead > 0 ? second : first;
    this.transaction = numberAt(this.meta, META.id);
    this.lastPage = numberAt(this.meta, META.lastPage);
    const mapSize = numberAt(this.meta, META.mapSize);
    if (
      (Math.abs(lead) !== 1 && this.transaction !== 0) ||
      second.readUInt32LE(META.free) !== this.pageSize ||
      mapSize > LARGEST_MAP ||
      this.lastPage * this.pageSize > mapSize
    )
      throw new Damage('its header is overwritten');
  }

  /** The named tables, for `walk`. */
  tables(): Map<string, Buffer> {
    const tables = new Map<string, Buffer>();
    this.walk(this.meta.subarray(META.main), (key, length, value) => {
      if (length !== TREE.length) throw new Damage('it holds something other than tables');
      tables.set(key.toString().replace(/\0$/, ''), Buffer.from(value()));
    });
    return tables;
  }

  /** Free pages need not be in the file, so only their list is checked. */
  checkFreeList(): void {
    const visit: Visit = (_, length, value) => {
      const list = value();
      const count = length < 8 ? Infinity : numberAt(list, 0);
      let isSound = count < length / 8;
      // An entry is a page, or the length of a run, negated.
      for (let index = 1; isSound && index <= count; index++)
        isSound = Math.abs(Number(list.readBigInt64LE(8 * index))) <= this.lastPage;
      if (!isSound) throw new Damage('its list of free pages is overwritten');
    };
    this.walkTree(this.meta.subarray(META.free), visit, (a, b) => numberAt(a, 0) - numberAt(b, 0));
  }

  /** Visits a table's entries in order. */
  walk(table: Buffer, visit: Visit): void {
    if (table.readUInt16LE(TREE.flags) !== 0) throw new Damage('a table has unknown flags');
    this.walkTree(table, visit, (a, b) => Buffer.compare(a, b));
  }

  private walkTree(tree: Buffer, visit: Visit, compare: (a: Buffer, b: Buffer) => number): void {
    const depth = tree.readUInt16LE(TREE.depth);
    if (depth > DEEPEST_TREE || (depth === 0) !== (tree.readBigInt64LE(TREE.root) === -1n))
      throw new Damage('the root of a table is overwritten');
    const pages = Array.from({ length: depth }, () => Buffer.alloc(this.pageSize));
    let entries = 0;
    // A page's keys rise from `low` to just before `high`, which also rules out reaching one twice.
    const descend = (number: number, level: number, low?: Buffer, high?: Buffer): void => {
      const [page, isLeaf] = [pages[level] as Buffer, level === depth - 1];
      this.readPage(number, isLeaf ? LEAF : BRANCH, page);
      const nodes = nodesOf(page, number);
      const keys = nodes.map((node, index) => (isLeaf || index > 0 ? keyOf(page, node) : low));
      nodes.forEach((node, index) => {
        const [key, next] = [keys[index], keys[index + 1] ?? high];
        if (
          key &&
          ((next && !(compare(key, next) < 0)) || (!index && low && compare(low, key) > 0))
        )
          throw overwritten(number);
        if (isLeaf) this.visitEntry(page, node, key as Buffer, visit);
        else descend(page.readUIntLE(node, 6), level + 1, key, next);
      });
      if (isLeaf) entries += nodes.length;
    };
    if (depth > 0) descend(numberAt(tree, TREE.root), 0);
    if (entries !== numberAt(tree, TREE.entries))
      throw new Damage('a table has lost count of its entries');
  }

  private visitEntry(page: Buffer, node: number, key: Buffer, visit: Visit): void {
    const [length, flags] = [page.readUInt32LE(node), page.readUInt16LE(node + NODE.flags)];
    const start = node + NODE.length + key.length;
    if (flags > TABLE_VALUE || start + (flags === BIG_VALUE ? 24 : length) > page.length)
      throw overwritten(numberAt(page, PAGE.number));
    if (flags !== BIG_VALUE) return visit(key, length, () => page.subarray(start, start + length));
    // The node has the first page of the value, its transaction, and its number of pages.
    const [first, span] = [numberAt(page, start), numberAt(page, start + 16)];
    const header = this.readPage(first, OVERFLOW, Buffer.allocUnsafe(PAGE.length));
    if (header.readUInt32LE(PAGE.span) !== span || PAGE.length + length > span * this.pageSize)
      throw overwritten(first);
    this.expectBytes((first + span) * this.pageSize);
    visit(key, length, () => this.read(first * this.pageSize + PAGE.length, Buffer.alloc(length)));
  }

  private readMeta(position: number): Buffer {
    const meta = this.read(position, Buffer.alloc(META_LENGTH));
    if (
      (meta.readUInt16LE(PAGE.flags) & META_PAGE) === 0 ||
      meta.readUInt32LE(META.magic) !== MAGIC ||
      meta.readUInt16LE(META.version) !== VERSION ||
      (meta.readUInt16LE(META.free + TREE.flags) & LAYOUT_FLAGS) !== INTEGER_KEYS
    )
      throw new Damage('its header is overwritten');
    return meta;
  }

  private readPage(number: number, kind: number, page: Buffer): Buffer {
    if (number > this.lastPage) throw new Damage('a reference to a page is overwritten');
    this.read(number * this.pageSize, page);
    if (
      numberAt(page, PAGE.number) !== number ||
      numberAt(page, PAGE.transaction) > this.transaction ||
      page.readUInt16LE(PAGE.flags) !== kind
    )
      throw overwritten(number);
    return page;
  }

  private read(position: number, into: Buffer): Buffer {
    this.expectBytes(position + into.length);
    readSync(this.descriptor, into, 0, into.length, position);
    return into;
  }

  private expectBytes(end: number): void {
    if (end > this.size)
      throw new Damage(`it is cut short at ${this.size} bytes, and needs at least ${end}`);
  }
}

/** The positions of a page's nodes, whose keys all lie within it. */
function nodesOf(page: Buffer, number: number): number[] {
  const [lower, upper] = [page.readUInt16LE(PAGE.lower), page.readUInt16LE(PAGE.upper)];
  if (lower < 2 || lower > upper || PAGE.length + upper > page.length) throw overwritten(number);
  const nodes: number[] = [];
  for (let at = 0; at < lower; at += 2) {
    const node = PAGE.length + page.readUInt16LE(PAGE.length + at);
    if (
      node < PAGE.length + upper ||
      node + NODE.length > page.length ||
      node + NODE.length + page.readUInt16LE(node + NODE.keyLength) > page.length
    )
      throw overwritten(number);
    nodes.push(node);
  }
  return nodes;
}

function keyOf(page: Buffer, node: number): Buffer {
  const start = node + NODE.length;
  return page.subarray(start, start + page.readUInt16LE(node + NODE.keyLength));
}

/** Eight bytes, or NaN if there are fewer. */
function numberAt(bytes: Buffer, at: number): number {
  if (at + 8 > bytes.length) return NaN;
  return bytes.readUInt32LE(at) + bytes.readUInt32LE(at + 4) * 2 ** 32;
}

function overwritten(page: number): Damage {
  return new Damage(`page ${page} is overwritten`);
}
