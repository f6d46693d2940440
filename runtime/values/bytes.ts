import { isWorkBounded, LONG_TEXT, spendWork } from './work.js';

/** Every host has it, but only the DOM's and Node's typings say so. */
declare const TextDecoder: new (
  label: string,
  options: { ignoreBOM: boolean },
) => { decode(bytes: Uint8Array): string };

const UTF8 = /* @__PURE__ */ new TextDecoder('utf-8', { ignoreBOM: true });

declare const TextEncoder: new () => {
  encode(text: string): Uint8Array;
  encodeInto(text: string, buffer: Uint8Array): { written: number };
};

const ENCODER = /* @__PURE__ */ new TextEncoder();

export function encodeUtf8(text: string): Uint8Array {
  return ENCODER.encode(text);
}

/** The buffer needs three bytes for each of the text's units. */
export function encodeUtf8Into(text: string, buffer: Uint8Array): Uint8Array {
  return buffer.subarray(0, ENCODER.encodeInto(text, buffer).written);
}

/** The decoder's overhead is more than a loop over so many ASCII bytes costs. */
const SHORT_TEXT = 12;

/** For a long stretch, which it reads four bytes at a time. */
export function isAscii(bytes: Uint8Array, start: number, end: number): boolean {
  spendWork((end - start) / 4);
  const view = new DataView(bytes.buffer, bytes.byteOffset, end);
  let at = start;
  for (; at + 8 <= end; at += 8)
    if (((view.getInt32(at, true) | view.getInt32(at + 4, true)) & 0x80808080) !== 0) return false;
  for (; at < end; at++) if ((bytes[at] as number) >= 0x80) return false;
  return true;
}

export function decodeUtf8(bytes: Uint8Array, start = 0, end = bytes.length): string {
  if (end - start > LONG_TEXT && isWorkBounded()) {
    spendWork(end - start);
    if (!isAscii(bytes, start, end)) spendWork(9 * (end - start));
  }
  if (end - start <= SHORT_TEXT) {
    let text = '';
    let at = start;
    // Each step makes a string, so it takes four bytes where it can.
    for (; at + 4 <= end; at += 4) {
      const first = bytes[at] as number;
      const second = bytes[at + 1] as number;
      const third = bytes[at + 2] as number;
      const fourth = bytes[at + 3] as number;
      if ((first | second | third | fourth) >= 0x80) break;
      text += String.fromCharCode(first, second, third, fourth);
    }
    while (at < end && (bytes[at] as number) < 0x80)
      text += String.fromCharCode(bytes[at++] as number);
    if (at === end) return text;
  }
  // A Buffer's own decoder is the quicker one.
  if ('utf8Slice' in bytes)
    return (bytes as { toString(...range: unknown[]): string }).toString('utf8', start, end);
  return UTF8.decode(new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start));
}

export function compareBytes(left: Uint8Array, right: Uint8Array): number {
  const shared = Math.min(left.length, right.length);
  for (let index = 0; index < shared; index++) {
    if (index === LONG_TEXT) spendWork(6 * shared);
    const difference = (left[index] as number) - (right[index] as number);
    if (difference !== 0) return difference;
  }
  return left.length - right.length;
}

export function toHex(bytes: Uint8Array): string {
  spendWork(150 * bytes.length);
  let hex = '';
  for (const byte of bytes) hex += byte.toString(16).padStart(2, '0');
  return hex;
}

export function fromHex(hex: string): Uint8Array {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

declare function atob(base64: string): string;

/** Throws if it is no base64. */
export function fromBase64(base64: string): Uint8Array {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}

export function unsignedBigEndian(bytes: Uint8Array): bigint {
  let integer = 0n;
  for (const byte of bytes) integer = (integer << 8n) | BigInt(byte);
  return integer;
}

/** Stays within 30 bits, which every engine holds without allocating. */
export function mixByte(hash: number, byte: number): number {
  return Math.imul(hash ^ byte ^ 0x2545f491, 0x01000193) & 0x3fffffff;
}

export function isDigit(byte: number): boolean {
  return byte >= 0x30 && byte <= 0x39;
}
