import { Gunzip } from 'fflate';
import { inflated } from '../state/inflating.js';

/** So little can inflate to no more than some 16 MB. */
const CHUNK_BYTES = 16_384;

export function isGzip([first, second]: Uint8Array): boolean {
  return first === 0x1f && second === 0x8b;
}

/** As far as it can be read. Undefined past `mostBytes`. */
export async function gunzipped(
  bytes: Uint8Array<ArrayBuffer>,
  mostBytes: number,
): Promise<{ content: Blob; isDamaged: boolean } | undefined> {
  const [chunks, starts]: [BlobPart[], number[]] = [[], [0]];
  let size = 0;
  const reader = new Gunzip((chunk) => {
    chunks.push(chunk);
    size += chunk.length;
  });
  reader.onmember = (start) => starts.push(start);
  try {
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      reader.push(bytes.subarray(at, at + CHUNK_BYTES));
      if (size > mostBytes) return undefined;
    }
    // Logs are often many members end to end. fflate verifies none, and a browser takes one at a time.
    for (const [at, start] of starts.entries())
      await inflated(bytes.subarray(start, starts[at + 1]), 'gzip', mostBytes);
    return { content: new Blob(chunks), isDamaged: false };
  } catch {
    return { content: new Blob(chunks), isDamaged: true };
  }
}
