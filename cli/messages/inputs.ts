/** Files and standard input, as the bytes of UTF-8. */
import { createReadStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { encodingOf, printable } from '../../compiler/exports/for-tools.js';
import { clearStatus, showStatus } from '../terminal/output.js';

type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

export interface Input {
  readonly name: string;
  read(): AsyncIterable<Buffer>;
}

const CHUNK_BYTES = 256 * 1024;

/** A shorter wait needs no sign of progress. */
const [FIRST_STATUS_MILLISECONDS, STATUS_MILLISECONDS] = [500, 100];

/** Without a file, or for `-`, it is standard input. */
export function inputsOf(files: readonly string[]): Input[] {
  return (files.length > 0 ? files : ['-']).map((file) =>
    file === '-'
      ? input('standard input', () => process.stdin)
      : input(file, () => withProgress(file)),
  );
}

export function inputOfText(text: string): Input {
  return input('the argument', () => [Buffer.from(text)]);
}

function input(name: string, open: () => Chunks): Input {
  return { name, read: () => byStart(byStart(open(), unzipped), asUtf8) };
}

async function* withProgress(file: string): AsyncGenerator<Buffer> {
  const { size } = statSync(file);
  const stream = createReadStream(file, { highWaterMark: CHUNK_BYTES });
  let due = Date.now() + FIRST_STATUS_MILLISECONDS;
  try {
    for await (const chunk of stream) {
      yield chunk as Buffer;
      if (size === 0 || Date.now() < due) continue;
      due = Date.now() + STATUS_MILLISECONDS;
      const percent = Math.floor((100 * stream.bytesRead) / size);
      showStatus(`${percent}% of ${Math.ceil(size / 1e6)} MB in ${printable(file)}`);
    }
  } finally {
    clearStatus();
  }
}

/** Lets `convert` see the first two bytes, which tell a format, before it takes them all. */
async function* byStart(
  chunks: Chunks,
  convert: (start: Buffer, all: AsyncIterable<Buffer>) => Chunks,
): AsyncGenerator<Buffer> {
  const rest = (async function* () {
    yield* chunks;
  })();
  let start: Buffer = Buffer.alloc(0);
  for (let next; start.length < 2 && !(next = await rest.next()).done;)
    start = Buffer.concat([start, next.value]);
  yield* convert(
    start,
    (async function* () {
      yield start;
      yield* rest;
    })(),
  );
}

function unzipped(start: Buffer, all: AsyncIterable<Buffer>): Chunks {
  if (start[0] !== 0x1f || start[1] !== 0x8b) return all;
  // Whoever reads the result gets any error.
  return pipeline(all, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined);
}

async function* asUtf8(start: Buffer, all: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const encoding = encodingOf(start);
  const decoder = encoding === 'utf-8' ? undefined : new TextDecoder(encoding);
  for await (const chunk of all)
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  if (decoder) yield Buffer.from(decoder.decode());
}
