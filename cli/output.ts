import { once } from 'node:events';

/** Waits for a slow reader, so that output does not pile up in memory. */
export async function write(text: string): Promise<void> {
  if (text !== '' && !process.stdout.write(text)) await once(process.stdout, 'drain');
}
