/**
 * Keeps LMDB from running into a full disk, by growing its file ahead of it with real blocks. LMDB copies
 * every page that it changes, so removals need room too, and a reserve is kept for them.
 */
import { type FileHandle, open } from 'node:fs/promises';
import { constants } from 'node:os';
import type { Database } from 'lmdb';
import type { Tables } from './lmdb-records.js';

/** What a transaction may cost beyond its tables' pages: the root and the list of free pages. */
const COMMIT_PAGES = 4;
/** A page that a commit frees can be used again by the commit after the next. */
const COMMITS_IN_RESERVE = 3;
const GROWTH_BYTES = 1024 * 1024;
/** With its page's header, what a record takes beyond its key and value. */
const RECORD_OVERHEAD = 40;

interface TreeStats {
  readonly treeDepth: number;
  readonly treeBranchPageCount: number;
  readonly treeLeafPageCount: number;
  readonly overflowPages: number;
}

interface Stats extends TreeStats {
  readonly entryCount: number;
  readonly pageSize: number;
  readonly lastPageNumber: number;
  readonly root: TreeStats;
  readonly free: TreeStats;
}

/** What some writes take at most, in pages. */
export interface Cost {
  /** How many leaves they change, each with the branches above it and a neighbour. */
  places: number;
  /** New pages, which may lie anywhere. */
  single: number;
  /** New pages for large records, each of which needs consecutive ones. */
  consecutive: number;
}

export function isLackOfRoom(error: unknown): boolean {
  const { code } = (error ?? {}) as { code?: unknown };
  // Node names a code, and LMDB numbers it.
  return (['ENOSPC', 'EDQUOT', 'EFBIG'] as const).some(
    (name) => code === name || code === constants.errno[name],
  );
}

/** Counts in pages. It is to be used only between transactions. */
export class Room {
  pageSize = 0;
  /** The pages that hold data. */
  live = 0;
  /** Why the file could not grow, the last time that it had to. */
  obstacle: unknown;
  /** The pages that LMDB has ever used. */
  private touched = 0;
  /** Free, but not yet to be used again. At first that may be all of them. */
  private cooling = 0;
  private depth = 0;
  private leaves = 0;
  private branches = 0;
  private entries = 0;

  private constructor(
    private readonly file: FileHandle,
    private size: number,
    private readonly tables: Tables,
  ) {
    this.measure();
    this.cooling = this.touched - this.live;
  }

  static async of(path: string, tables: Tables): Promise<Room> {
    // In append mode, so that nothing of LMDB's can be overwritten.
    const file = await open(path, 'a');
    return new Room(file, (await file.stat()).size, tables);
  }

  /** The pages that the next transaction can have. */
  get spare(): number {
    return this.spareSoon - this.cooling;
  }

  /** The same, after one more commit. */
  get spareSoon(): number {
    return Math.floor(this.size / this.pageSize) - this.live;
  }

  /** The spare pages that are surely consecutive. */
  get tail(): number {
    return Math.floor(this.size / this.pageSize) - this.touched;
  }

  /** What new messages must leave spare. A larger file gets more, for larger batches of removals. */
  get reserve(): number {
    const oneRemoval = 2 * Math.max(2, this.depth) + COMMIT_PAGES;
    return COMMITS_IN_RESERVE * oneRemoval + Math.min(1024, this.touched >> 6);
  }

  pagesFor({ places, single, consecutive }: Cost): number {
    const leaves = Math.min(2 * places, this.leaves);
    const branches = Math.min(2 * places * Math.max(0, this.depth - 1), this.branches);
    return Math.ceil(COMMIT_PAGES + leaves + branches + single + consecutive);
  }

  /** `places`: how many leaves they change that their batch does not change already. Each may split. */
  costOfRecords(longest: number, count: number, places: number): Cost {
    const own = this.ownPages(longest);
    return {
      places,
      single: places + count * (this.leafShare(longest) + (own === 1 ? 1 : 0)),
      consecutive: own > 1 ? count * own : 0,
    };
  }

  /** `distance`: how many sequences it lies from the one before. Those between are taken to be usual. */
  costOfRemoval(length: number, distance: number): Cost {
    const between = distance > 1 ? (3 * (distance - 1) * this.leaves) / this.entries : 0;
    return { places: Math.min(1, between + this.leafShare(length)), single: 0, consecutive: 0 };
  }

  /** Grows the file, as far as it can, until the tail has so many pages. Gives whether it got there. */
  async growTail(pages: number): Promise<boolean> {
    const needed = (this.touched + pages) * this.pageSize;
    if (this.size >= needed) return true;
    try {
      // LMDB may have grown it too.
      this.size = (await this.file.stat()).size;
      const ahead = Math.min(GROWTH_BYTES / this.pageSize, this.touched >> 3) * this.pageSize;
      while (this.size < needed) {
        // In one call, as each takes a turn of the event loop while all publishers wait.
        this.size += (await this.file.writev(zeros(needed + ahead - this.size))).bytesWritten;
      }
      this.obstacle = undefined;
    } catch (error) {
      this.obstacle = error;
    }
    return this.size >= needed;
  }

  /** Takes note of a commit. */
  spend(cost: Cost): void {
    const copied = this.pagesFor({ places: cost.places, single: 0, consecutive: 0 });
    const { live } = this;
    this.measure();
    // It has freed the pages that it copied or emptied, whatever else it has added.
    const emptied = Math.max(0, live + Math.ceil(cost.single + cost.consecutive) - this.live);
    this.cooling = Math.min(copied + emptied, this.touched - this.live);
  }

  close(): Promise<void> {
    return this.file.close();
  }

  /** A leaf holds two records at least. A larger one gets pages of its own, and leaves a reference. */
  private ownPages(length: number): number {
    const pages = (length + RECORD_OVERHEAD) / this.pageSize;
    return pages > 0.49 ? Math.ceil(pages) : 0;
  }

  /** At worst, leaves are a third full. */
  private leafShare(length: number): number {
    return (3 * ((this.ownPages(length) > 0 ? 0 : length) + RECORD_OVERHEAD)) / this.pageSize;
  }

  private measure(): void {
    const [messages, queues] = [statsOf(this.tables.messages), statsOf(this.tables.queues)];
    this.pageSize = messages.pageSize;
    this.touched = messages.lastPageNumber + 1;
    this.depth = Math.max(messages.treeDepth, queues.treeDepth);
    this.leaves = messages.treeLeafPageCount + queues.treeLeafPageCount;
    this.branches = messages.treeBranchPageCount + queues.treeBranchPageCount;
    this.entries = messages.entryCount;
    // The header has two pages, and the meta table one.
    this.live = 3;
    for (const tree of [messages, queues, messages.root, messages.free])
      this.live += tree.treeBranchPageCount + tree.treeLeafPageCount + tree.overflowPages;
  }
}

function statsOf(table: Pick<Database, 'getStats'>): Stats {
  return table.getStats() as Stats;
}

let zeroBlock: Buffer | undefined;

function zeros(length: number): Buffer[] {
  const block = (zeroBlock ??= Buffer.alloc(GROWTH_BYTES));
  return Array.from({ length: Math.ceil(length / block.length) }, (_, index) =>
    block.subarray(0, Math.min(block.length, length - index * block.length)),
  );
}
