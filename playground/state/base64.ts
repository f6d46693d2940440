import { strFromU8, strToU8 } from 'fflate';

export function toBase64(bytes: Uint8Array): string {
  return btoa(strFromU8(bytes, true));
}

/** Takes the alphabet for URLs too. Throws if the text is neither. */
export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return strToU8(atob(text.replaceAll('-', '+').replaceAll('_', '/')), true);
}
