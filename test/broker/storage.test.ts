import { join } from 'node:path';
import { openStorage } from 'filtc/broker';
import { open } from 'lmdb';
import { expect, test } from 'vitest';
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
