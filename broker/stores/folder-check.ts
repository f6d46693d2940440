/** Tells a sound data folder from a damaged one, without writing to it. */
import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { arch, endianness } from 'node:os';
import { join } from 'node:path';
import { Damage, LmdbFile } from './lmdb-file.js';
import { FORMAT_VERSION, KEY_LENGTH, PREFIX_LENGTH } from './lmdb-records.js';

/** `used` is empty, and says that the first start was completed. Older folders lack it. */
export const FILES = { messages: 'messages.mdb', guard: 'guard.mdb', used: 'used' };

/** The two pages that LMDB begins a file with, at their smallest. */
const HEADER_BYTES = 8192;
const IS_LAYOUT_KNOWN = endianness() === 'LE' && arch().endsWith('64');

/** Whether the messages' file is yet to be made, perhaps after a first start that was cut off. */
export function isNew(folder: string): boolean {
  const path = join(folder, FILES.messages);
  if (existsSync(join(folder, FILES.used)) || lastCommitOf(path) > 0) return false;
  // LMDB makes the lock file first, so a stump without one is not its work.
  return !existsSync(path) || (existsSync(lockOf(path)) && statSync(path).size < HEADER_BYTES);
}

/** What is wrong with the messages' file, if anything. */
export function damageOf(folder: string): string | undefined {
  const path = join(folder, FILES.messages);
  if (isNew(folder)) return undefined;
  return damageOfFile(path, (file) => {
    const wasComplete = existsSync(join(folder, FILES.used));
    checkTables(file, wasComplete || lastCommitOf(path) > file.transaction);
  });
}

export function isGuardSound(folder: string): boolean {
  return damageOfFile(join(folder, FILES.guard), (file) => file.tables()) === undefined;
}

export function lockOf(path: string): string {
  return `${path}-lock`;
}

/** The number of a file's last transaction, which LMDB keeps in the lock file too; 0 if there is none. */
export function lastCommitOf(path: string): number {
  return Number(startOf(lockOf(path), 16).readBigUInt64LE(8));
}

/** A file's first bytes, with zeros for what is not there. */
export function startOf(path: string, length: number): Buffer {
  const start = Buffer.alloc(length);
  if (existsSync(path)) withFile(path, (descriptor) => readSync(descriptor, start, 0, length, 0));
  return start;
}

function damageOfFile(path: string, check: (file: LmdbFile) => void): string | undefined {
  if (!existsSync(path)) return 'it is missing, though the folder has been used';
  if (!IS_LAYOUT_KNOWN) return statSync(path).size === 0 ? 'it is empty' : undefined;
  try {
    withFile(path, (descriptor) => check(new LmdbFile(descriptor)));
  } catch (error) {
    if (error instanceof Damage) return error.message;
    throw error;
  }
  return undefined;
}

/** A first start makes the tables one by one, so some may be missing unless `mustBeComplete`. */
function checkTables(file: LmdbFile, mustBeComplete: boolean): void {
  const tables = file.tables();
  const [meta, queues, messages] = ['meta', 'queues', 'messages'].map((name) => tables.get(name));
  let format: number | undefined;
  if (meta) {
    file.walk(meta, (key, _, value) => {
      if (key.toString() === 'format') format = wholeNumber(value());
    });
  }
  // Another format is refused for being that.
  if (format !== undefined && format !== FORMAT_VERSION) return;
  const steps = [meta, format, queues, messages].map((step) => step !== undefined);
  const isInOrder = steps.every((isDone, index) => isDone || !steps[index + 1]);
  const hasOthers = tables.size > [meta, queues, messages].filter(Boolean).length;
  if (!isInOrder || (!messages && (mustBeComplete || hasOthers)))
    throw new Damage("it lacks the broker's tables");
  if (queues) file.walk(queues, (_key, _length, value) => wholeNumber(value()));
  if (messages) {
    file.walk(messages, (key, length) => {
      if (key.length !== KEY_LENGTH || length < PREFIX_LENGTH)
        throw new Damage("a message's record is overwritten");
    });
  }
  file.checkFreeList();
}

function wholeNumber(json: Buffer): number {
  if (/^[1-9]\d{0,9}$/.test(json.toString())) return Number(json.toString());
  throw new Damage('a number in its tables is overwritten');
}

function withFile(path: string, use: (descriptor: number) => void): void {
  const descriptor = openSync(path, 'r');
  try {
    use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
