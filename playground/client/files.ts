/** Files that are dropped or opened, as text for an editor. */
import { encodingOf } from '../../compiler/exports/for-tools.js';
import { toBase64 } from '../state/base64.js';
import { FILE_BREAK, textWithDamage } from '../state/file-texts.js';
import { LONGEST_TEXT, withPlainLineEnds } from '../state/state.js';
import { gunzipped, isGzip } from './gzip.js';

export interface OpenedFile {
  readonly name: string;
  readonly text: string;
  /** Whether it is gzip, of which only a part could be read, or that fails its checksum. */
  readonly isDamaged: boolean;
}

/** Throws an error that names the file and the cause. */
export async function opened(files: readonly File[]): Promise<OpenedFile[]> {
  const all: OpenedFile[] = [];
  let room = LONGEST_TEXT;
  for (const file of files) {
    const unpacked = file.size > room ? undefined : await unpackedFile(file, room);
    if (unpacked === undefined)
      throw new Error(`${namesOf(files)}: this is more than ${LONGEST_TEXT / 1e6} MB.`);
    const { content, isDamaged } = unpacked;
    room -= content.size;
    all.push({
      name: file.name,
      text: textOf(new Uint8Array(await content.arrayBuffer())),
      isDamaged,
    });
  }
  return all;
}

export function namesOf(files: readonly { name: string }[]): string {
  return files.length > 3 ? `${files.length} files` : files.map(({ name }) => name).join(', ');
}

async function unpackedFile(file: File, mostBytes: number): ReturnType<typeof gunzipped> {
  const buffer = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. Is it a folder?`);
  });
  const bytes = new Uint8Array(buffer);
  return isGzip(bytes) ? gunzipped(bytes, mostBytes) : { content: file, isDamaged: false };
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
