import { Gunzip } from 'fflate';
import { inflated } from '../state/inflating.js';

/** So little can inflate to no more than some 16 MB. */
const CHUNK_BYTES = 16_384;

export function isGzip([first, second]: Uint8Array): boolean {
  return first === 0x1f && second === 0x8b;
}

/** Undefined past `mostBytes`. Throws if it is damaged. */
export async function gunzipped(
  bytes: Uint8Array<ArrayBuffer>,
  mostBytes: number,
): Promise<Blob | undefined> {
  // Logs are often many members end to end. A browser takes only one, and fflate verifies none.
  const starts = [0];
  let size = 0;
  const finder = new Gunzip(({ length }) => (size += length));
  finder.onmember = (start) => starts.push(start);
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    finder.push(bytes.subarray(at, at + CHUNK_BYTES), at + CHUNK_BYTES >= bytes.length);
    if (size > mostBytes) return undefined;
  }
  const members = starts.map((start, at) =>
    inflated(bytes.subarray(start, starts[at + 1]), 'gzip', size),
  );
  return new Blob((await Promise.all(members)) as Blob[]);
}
