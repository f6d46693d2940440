/** Files in the texts of the state. No JSON or YAML has a form feed, so that parts them. */

/** Stands for bytes that are not UTF-8. Half of a surrogate pair can be in no real text. */
export const BAD_BYTES = '\uDCFF';

/** Each file of messages is read by itself, so one that is cut short cannot spoil the next. */
export const FILE_BREAK = '\f';

const REPLACEMENT = '\uFFFD';

/** Only the records with damaged bytes are to be bad, and not those that have U+FFFD as it is. */
export function textWithDamage(bytes: Uint8Array): string {
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const pieces: string[] = [];
  for (let from = 0, at = -1; from <= bytes.length;) {
    at = bytes.indexOf(0xef, at + 1);
    if (at >= 0 && (bytes[at + 1] !== 0xbf || bytes[at + 2] !== 0xbd)) continue;
    const end = at < 0 ? bytes.length : at;
    pieces.push(decoder.decode(bytes.subarray(from, end)).replaceAll(REPLACEMENT, BAD_BYTES));
    from = end + 3;
  }
  return pieces.join(REPLACEMENT);
}

/** The reverse, but for the values of the damaged bytes. */
export function bytesWithDamage(text: string): Uint8Array {
  const pieces = text.split(/\p{Surrogate}/u);
  const bytes = new TextEncoder().encode(pieces.join(' '));
  let at = -1;
  for (const piece of pieces.slice(0, -1))
    bytes[(at += new TextEncoder().encode(piece).length + 1)] = 0xff;
  return bytes;
}

/** Of a path or a URL. A browser does not tell a file's folder, so only its name counts. */
export function fileNameIn(path: string): string {
  return path
    .replace(/.*[/\\]/, '')
    .replace(/(%[\da-f]{2})+/gi, (escaped) => new URLSearchParams(`=${escaped}`).get('') ?? '');
}

export function textOfSchemas(files: ReadonlyMap<string, string>): string {
  return Array.from(files, ([name, text]) => `${name}\n${text}`).join(FILE_BREAK);
}

export function schemasIn(text: string): Map<string, string> {
  const files = text.split(FILE_BREAK).filter((file) => file.includes('\n'));
  return new Map(
    files.map((file) => [file.slice(0, file.indexOf('\n')), file.slice(file.indexOf('\n') + 1)]),
  );
}
