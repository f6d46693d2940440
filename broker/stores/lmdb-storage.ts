import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { open as Open } from 'lmdb';
import { LmdbStore, type Shared } from './lmdb-store.js';
import type { Storage } from './store.js';

const FORMAT_VERSION = 1;

const foldersInUse = new Set<string>();

/** Opens or makes a data folder. A message's promise settles only once it is synced to disk. */
export async function openStorage(
  folder: string,
  onError: (error: unknown) => void = console.error,
): Promise<Storage> {
  const { open } = await import('lmdb');
  mkdirSync(folder, { recursive: true });
  const unlock = await lock(open, realpathSync(folder));
  const root = open<unknown, string>({
    path: join(folder, 'messages.mdb'),
    overlappingSync: false,
  });
  const close = async (): Promise<void> => {
    await root.close();
    await unlock();
  };
  const meta = root.openDB<number, string>({ name: 'meta', encoding: 'json' });
  if (meta.get('format') === undefined) meta.putSync('format', FORMAT_VERSION);
  const format = meta.get('format');
  if (format !== FORMAT_VERSION) {
    await close();
    throw new Error(
      `${folder} is of format version ${format}, and this release reads version ${FORMAT_VERSION}. Upgrade filtc.`,
    );
  }
  const numbers = root.openDB<number, Buffer>({
    name: 'queues',
    encoding: 'json',
    keyEncoding: 'binary',
  });
  const messages = root.openDB<Buffer, Buffer>({
    name: 'messages',
    encoding: 'binary',
    keyEncoding: 'binary',
  });
  const shared: Shared = { messages, bytes: 0, onError };
  const stores = new Map<string, LmdbStore>();
  let lastNumber = 0;
  for (const { key, value } of [...numbers.getRange()]) {
    stores.set(key.toString(), new LmdbStore(shared, value));
    lastNumber = Math.max(lastNumber, value);
  }
  return {
    get bytes() {
      return shared.bytes;
    },
    names: () => [...stores.keys()],
    store(name) {
      let store = stores.get(name);
      if (store === undefined) {
        // Writes commit in order, so the name is on disk no later than the queue's first message.
        numbers.put(Buffer.from(name), ++lastNumber).catch(onError);
        stores.set(name, (store = new LmdbStore(shared, lastNumber)));
      }
      return store;
    },
    forget(name) {
      if (stores.delete(name)) numbers.remove(Buffer.from(name)).catch(onError);
    },
    close,
  };
}

/**
 * Holds a reader's slot in a database that is never written. LMDB ties slots to file locks, so they
 * tell of a live process, and not of one that was killed or whose id has been reused.
 */
async function lock(open: typeof Open, folder: string): Promise<() => Promise<void>> {
  if (foldersInUse.has(folder)) throw new Error(`${folder} is in use by this process.`);
  const guard = open({ path: join(folder, 'guard.mdb') });
  const slot = guard.useReadTransaction();
  const unlock = async (): Promise<void> => {
    slot.done();
    await guard.close();
    foldersInUse.delete(folder);
  };
  foldersInUse.add(folder);
  guard.readerCheck();
  const other = guard
    .readerList()
    .match(/^\s*\d+/gm)
    ?.map(Number)
    .find((pid) => pid !== process.pid);
  if (other === undefined) return unlock;
  await unlock();
  throw new Error(`${folder} is in use by process ${other}.`);
}
