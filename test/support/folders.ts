import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { ROOT, scratch } from './scratch.js';

/**
 * The files that `filtc serve --data` wrote in the first release of format 1, kept as Brotli of a JSON
 * object from name to hex. A client sent `order 0` to `order 119` to `orders`, accepted 20 and failed the
 * next; sent 10,000 x's to `große`; emptied `drained`; and attached to `unused`. Then came SIGTERM.
 */
export function releasedFiles() {
  const packed = readFileSync(join(ROOT, 'test/broker/format-1-folder.json.br'));
  const files = Object.entries(JSON.parse(brotliDecompressSync(packed)));
  return Object.fromEntries(files.map(([name, hex]) => [name, Buffer.from(hex, 'hex')]));
}

/** A folder of these files, without those that are undefined. */
export const folderOf = (files) =>
  scratch(Object.fromEntries(Object.entries(files).filter(([, content]) => content !== undefined)));

export const filesOf = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));

export const stored = (sequence, length = 8) => ({
  sequence,
  bytes: Buffer.alloc(length, sequence),
  expiresAt: Infinity,
  origin: 0,
  isCopied: false,
});

export function messagesOf(store) {
  const messages = [];
  store.scan(0, (message) => messages.push(message) > 0);
  return messages;
}
