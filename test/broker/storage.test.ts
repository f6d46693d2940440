import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { openStorage } from 'filtc/broker';
import { open } from 'lmdb';
import rhea from 'rhea';
import { expect, test } from 'vitest';
import { memoryStorage } from '../../broker/stores/memory-store.js';
import { folderOf, messagesOf, releasedFiles, stored } from '../support/folders.js';
import { scratch } from '../support/scratch.js';

/** A folder written byte by byte as format 1 defines it. Every later release must open this. */
async function folderOfFormat(version) {
  const folder = scratch();
  const root = open({ path: join(folder, 'messages.mdb') });
  const binary = { keyEncoding: 'binary', encoding: 'binary' };
  await root
    .openDB({ name: 'meta', encoding: 'binary' })
    .put('format', Buffer.from(String(version)));
  await root.openDB({ name: 'queues', ...binary }).put(Buffer.from('orders'), Buffer.from('7'));
  const record = ['000000000000f07f', '0000000000002240', '01', '00537741'].join('');
  await root
    .openDB({ name: 'messages', ...binary })
    .put(Buffer.from('00000007000000000005', 'hex'), Buffer.from(record, 'hex'));
  await root.close();
  return folder;
}

test('a folder of format 1 opens whole', async () => {
  const storage = await openStorage(await folderOfFormat(1));
  const store = storage.store('orders');
  expect([storage.names(), store.count, store.firstFreeSequence]).toEqual([['orders'], 1, 6]);
  expect(store.get(5)).toEqual({
    sequence: 5,
    bytes: Buffer.from('00537741', 'hex'),
    expiresAt: Infinity,
    origin: 9,
    isCopied: true,
  });
  await storage.close();
});

test('a later format is refused, and so is a folder in use', async () => {
  await expect(openStorage(await folderOfFormat(2))).rejects.toThrow('Upgrade filtc');
  const folder = scratch();
  const storage = await openStorage(folder);
  await expect(openStorage(folder)).rejects.toThrow('in use');
  await storage.close();
});

/** Gives what `use` makes of the tables, read or written without the broker. */
async function withTables(folder, use) {
  const root = open({ path: join(folder, 'messages.mdb'), overlappingSync: false });
  const table = (name) => root.openDB({ name, keyEncoding: 'binary', encoding: 'binary' });
  const result = await use({ queues: table('queues'), messages: table('messages') });
  await root.close();
  return result;
}

const namesOnDisk = (folder) =>
  withTables(folder, ({ queues }) => [...queues.getKeys()].map(String));

test('a folder that an earlier release wrote opens whole, without its empty queues', async () => {
  const folder = folderOf(releasedFiles());
  expect(await namesOnDisk(folder)).toEqual(['drained', 'große', 'orders', 'unused']);
  const storage = await openStorage(folder);
  const decoded = (name) =>
    messagesOf(storage.store(name)).map(({ bytes }) => rhea.message.decode(bytes));
  expect(storage.names()).toEqual(['große', 'orders']);
  expect(decoded('orders').map(({ body, delivery_count }) => [body, delivery_count ?? 0])).toEqual(
    Array.from({ length: 100 }, (_, index) => [`order ${20 + index}`, index === 0 ? 1 : 0]),
  );
  expect(decoded('große').map(({ body }) => body)).toEqual(['x'.repeat(10_000)]);
  await storage.close();
  expect(await namesOnDisk(folder)).toEqual(['große', 'orders']);
});

test('what is written is format 1, byte for byte', async () => {
  const folder = scratch();
  const storage = await openStorage(folder);
  await storage.store('orders').append({ ...stored(5, 2), origin: 9, isCopied: true });
  await storage.close();
  const hex = (table) =>
    [...table.getRange()].flatMap(({ key, value }) => [key.toString('hex'), value.toString('hex')]);
  expect(await withTables(folder, ({ queues, messages }) => [hex(queues), hex(messages)])).toEqual([
    ['6f7264657273', '31'],
    ['00000001000000000005', '000000000000f07f0000000000002240010505'],
  ]);
});

test.each(['memory', 'lmdb'])(
  'on %s, a store has its own size, and can be forgotten',
  async (kind) => {
    const storage = kind === 'lmdb' ? await openStorage(scratch()) : memoryStorage();
    const [a, b] = [storage.store('a'), storage.store('b')];
    const appended = [a.append(stored(0, 10)), b.append(stored(0, 100))];
    expect([a.bytes, b.bytes, storage.bytes]).toEqual([138, 228, 366]);
    await Promise.all(appended);
    b.replace(stored(0, 100), stored(0, 200));
    a.remove(stored(0, 10));
    for (const name of ['a', 'b', 'unknown']) storage.forget(name);
    expect([storage.names(), a.bytes, b.bytes, storage.bytes]).toEqual([['b'], 0, 328, 328]);
    await storage.close();
  },
);

test('a name may be used again at any moment after it is forgotten', async () => {
  const folder = scratch();
  const storage = await openStorage(folder);
  let last;
  for (let round = 0; round < 40; round++) {
    const store = storage.store('q');
    expect([store.count, messagesOf(store)]).toEqual([0, []]);
    await store.append((last = stored(store.firstFreeSequence, round)));
    expect(messagesOf(store)).toEqual([last]);
    if (round === 39) break;
    store.remove(last);
    storage.forget('q');
    for (let turn = 0; turn < round % 4; turn++) await nextTurn();
    if (round % 5 === 4) await storage.store('other').append(stored(round));
  }
  await storage.close();
  const reopened = await openStorage(folder);
  expect(messagesOf(reopened.store('q'))).toEqual([last]);
  await reopened.close();
});

test('forgotten queues leave nothing on disk, and those that never got a message write nothing', async () => {
  const folder = scratch();
  const names = Array.from({ length: 2000 }, (_, index) => `reply-${index}`);
  let storage = await openStorage(folder);
  await Promise.all(names.map((name) => storage.store(name).append(stored(0))));
  for (const name of names) {
    storage.store(name).remove(stored(0));
    storage.forget(name);
  }
  await storage.close();
  expect(
    await withTables(folder, ({ queues, messages }) => [queues.getCount(), messages.getCount()]),
  ).toEqual([0, 0]);
  const before = readFileSync(join(folder, 'messages.mdb'));
  storage = await openStorage(folder);
  for (const name of names) storage.store(name);
  for (const name of names.slice(1)) storage.forget(name);
  await storage.close();
  expect(readFileSync(join(folder, 'messages.mdb')).equals(before)).toBe(true);
});

test('a new queue gets a free number, past the highest there is and past nameless messages', async () => {
  const folder = await folderOfFormat(1);
  await withTables(folder, async ({ queues, messages }) => {
    await queues.put(Buffer.from('last'), Buffer.from(String(2 ** 32 - 1)));
    for (const number of ['ffffffff', '00000001', '00000008'])
      await messages.put(Buffer.from(`${number}000000000003`, 'hex'), Buffer.alloc(20));
  });
  let storage = await openStorage(folder);
  const names = [...'abcdefghij'];
  await Promise.all(names.map((name) => storage.store(name).append(stored(0))));
  await storage.close();
  storage = await openStorage(folder);
  expect(storage.names().map((name) => storage.store(name).count)).toEqual(Array(12).fill(1));
  await storage.close();
});

test('a name that cannot be stored is refused at once, and so is an append after close', async () => {
  const storage = await openStorage(scratch());
  for (const name of ['', 'x'.repeat(1979), '\ud800'])
    expect(() => storage.store(name)).toThrow(RangeError);
  const store = storage.store('x'.repeat(1978));
  await store.append(stored(0));
  await storage.close();
  await expect(store.append(stored(1))).rejects.toThrow('closed');
  expect(store.count).toBe(1);
});

test('a file in place of the folder is named as the cause', async () => {
  await expect(openStorage(join(scratch({ data: '' }), 'data'))).rejects.toThrow('is a file');
});
