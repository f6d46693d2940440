import { sizeAt, sizeWidth, skipData } from '../../runtime/index.js';
import { Refusal } from '../amqp-error.js';

export const MAX_FRAME_BYTES = 256 * 1024;

/** Frames are decoded in runs of about so many bytes, between looks at the clock. */
const RUN_BYTES = 4096;
const TURN_MILLISECONDS = 5;

const PROTOCOL_HEADER = 0x414d5150; // "AMQP"
const VERSIONS = [0x00010000, 0x03010000]; // 1.0, without and with SASL

export class ForeignProtocol extends Refusal {
  constructor() {
    super('amqp:connection:framing-error', 'The peer does not speak AMQP 1.0.');
  }
}

/** Passes whole frames on, for a short turn at a time, and throws at one that would make rhea hoard memory. */
export class FrameGate {
  private pending: Buffer[] = [];
  private missing = 0;
  private hasHeader = false;

  /** Gives the input that there was no time for. */
  admit(chunk: Buffer, decode: (frames: Buffer) => void): Buffer | undefined {
    this.pending.push(chunk);
    if ((this.missing -= chunk.length) > 0) return undefined;
    const bytes = this.pending.length === 1 ? chunk : Buffer.concat(this.pending);
    this.pending = [];
    const deadline = performance.now() + TURN_MILLISECONDS;
    for (let at = 0; at < bytes.length;) {
      if (at > 0 && performance.now() > deadline) return bytes.subarray(at);
      const end = this.endOfRun(bytes, at);
      if (end === at) {
        this.pending = [bytes.subarray(at)];
        break;
      }
      decode(bytes.subarray(at, (at = end)));
    }
    return undefined;
  }

  private endOfRun(bytes: Buffer, start: number): number {
    let at = start;
    this.missing = 0;
    while (at + 8 <= bytes.length && at - start < RUN_BYTES) {
      const size = bytes.readUInt32BE(at);
      if (size === PROTOCOL_HEADER || !this.hasHeader) {
        // rhea reads a header only at the start of its input.
        if (at > start) break;
        if (size !== PROTOCOL_HEADER || !VERSIONS.includes(bytes.readUInt32BE(at + 4)))
          throw new ForeignProtocol();
        this.hasHeader = true;
        at += 8;
        continue;
      }
      if (size < 8 || size > MAX_FRAME_BYTES)
        throw new Refusal(
          'amqp:connection:framing-error',
          `A frame has ${size} bytes; it must have 8 to ${MAX_FRAME_BYTES}.`,
        );
      if (at + size > bytes.length) {
        this.missing = at + size - bytes.length;
        break;
      }
      checkPerformative(bytes, at + 4 * (bytes[at + 4] as number), (at += size));
    }
    return at;
  }
}

/** Follows counts, as rhea does. Each value becomes an object, and ten bytes can claim four billion. */
function checkPerformative(bytes: Buffer, start: number, end: number): void {
  let at = start;
  let budget = 2 * (end - start) + 1024;
  const need = (isSound: boolean): void => {
    if (!isSound) throw new Refusal('amqp:decode-error', 'A frame is malformed.');
  };
  const readCode = (): number => {
    need(at < end);
    const code = bytes[at++] as number;
    if (code !== 0) return code;
    readData(readCode());
    return readCode();
  };
  const readData = (code: number): void => {
    need(budget-- > 0);
    if (code < 0xc0) return need((at = skipData(bytes, code, at, end)) >= 0);
    at += 2 * sizeWidth(code);
    need(at <= end);
    const count = sizeAt(bytes, at - sizeWidth(code), code);
    const itemCode = code >= 0xe0 ? readCode() : undefined;
    for (let item = 0; item < count; item++) readData(itemCode ?? readCode());
  };
  if (start < end) readData(readCode());
}
