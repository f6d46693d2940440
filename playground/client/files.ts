/** Files that are dropped or opened, as text for an editor. */
import { encodingOf } from '../../compiler/exports/for-tools.js';
import { toBase64 } from '../state/base64.js';
import { FILE_BREAK, textWithDamage } from '../state/file-texts.js';
import { LONGEST_TEXT, withPlainLineEnds } from '../state/state.js';
import { gunzipped, isGzip } from './gzip.js';

export interface OpenedFile {
  readonly name: string;
  readonly text: string;
}

/** Throws an error that names the file and the cause. */
export async function opened(files: readonly File[]): Promise<OpenedFile[]> {
  const all: OpenedFile[] = [];
  let room = LONGEST_TEXT;
  for (const file of files) {
    const bytes = await bytesOf(file, room);
    if (bytes === undefined)
      throw new Error(`${namesOf(files)}: this is more than ${LONGEST_TEXT / 1e6} MB.`);
    room -= bytes.length;
    all.push({ name: file.name, text: textOf(bytes) });
  }
  return all;
}

export function namesOf(files: readonly { name: string }[]): string {
  return files.length > 3 ? `${files.length} files` : files.map(({ name }) => name).join(', ');
}

/** Undefined past `mostBytes`. */
async function bytesOf(file: File, mostBytes: number): Promise<Uint8Array | undefined> {
  const failing = (cause: string) => (): never => {
    throw new Error(`${file.name} ${cause}`);
  };
  if (file.size > mostBytes) return undefined;
  const bytes = new Uint8Array(
    await file.arrayBuffer().catch(failing('cannot be read. Is it a folder?')),
  );
  if (!isGzip(bytes)) return bytes;
  const whole = await gunzipped(bytes, mostBytes).catch(
    failing('is gzip that is damaged or cut short.'),
  );
  return whole && new Uint8Array(await whole.arrayBuffer());
}

function textOf(bytes: Uint8Array): string {
  if (isAmqp(bytes)) return toBase64(bytes);
  const encoding = encodingOf(bytes);
  const text =
    encoding === 'utf-8'
      ? textWithDamage(bytes).replace(/^\uFEFF/, '')
      : new TextDecoder(encoding).decode(bytes);
  // No line of a file may pass for a break between two.
  return withPlainLineEnds(text).replace(
    new RegExp(`(?<=^|\\n)${FILE_BREAK}(?=\\n|$)`, 'g'),
    '$& ',
  );
}

/** A section starts with a zero byte, the type of a small number, and its code. */
function isAmqp([zero, type, code = 0]: Uint8Array): boolean {
  return zero === 0 && type === 0x53 && code >> 4 === 7;
}
