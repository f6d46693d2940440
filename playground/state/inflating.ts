/** With the browser's own decompressor, which verifies the checksum. Undefined past `mostBytes`. */
export async function inflated(
  bytes: Uint8Array<ArrayBuffer>,
  format: CompressionFormat,
  mostBytes: number,
): Promise<Blob | undefined> {
  const reader = new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream(format))
    .getReader();
  const chunks: BlobPart[] = [];
  for (let size = 0, next; !(next = await reader.read()).done; chunks.push(next.value)) {
    size += next.value.length;
    if (size > mostBytes) return undefined;
  }
  return new Blob(chunks);
}
