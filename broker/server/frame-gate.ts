import { sizeAt, sizeWidth, skipData } from '../../runtime/index.js';

export const MAX_FRAME_BYTES = 256 * 1024;

const PROTOCOL_HEADER = 0x414d5150; // "AMQP"

/** Passes whole frames on, and throws at one that would make rhea hoard memory. */
export class FrameGate {
  private pending: Buffer = Buffer.alloc(0);

  admit(chunk: Buffer): Buffer {
    const bytes = this.pending.length === 0 ? chunk : Buffer.concat([this.pending, chunk]);
    let at = 0;
    while (at + 8 <= bytes.length) {
      const size = bytes.readUInt32BE(at);
      const isHeader = size === PROTOCOL_HEADER;
      if (!isHeader && (size < 8 || size > MAX_FRAME_BYTES))
        throw new RangeError('This is no AMQP frame, or too large a one.');
      const end = at + (isHeader ? 8 : size);
      if (end > bytes.length) break;
      if (!isHeader) checkPerformative(bytes, at + 4 * (bytes[at + 4] as number), end);
      at = end;
    }
    this.pending = bytes.subarray(at);
    return bytes.subarray(0, at);
  }
}

/** Follows counts, as rhea does. Each value becomes an object, and ten bytes can claim four billion. */
function checkPerformative(bytes: Buffer, start: number, end: number): void {
  let at = start;
  let budget = 2 * (end - start) + 1024;
  const need = (isSound: boolean): void => {
    if (!isSound) throw new RangeError('A frame is malformed.');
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
