const [NEWLINE, RETURN] = [0x0a, 0x0d];

/** Makes a newline of each lone CR, at which an editor ends a line too. */
export class LineEnds {
  private wasAtReturn = false;

  plain(chunk: Uint8Array): Uint8Array {
    const bytes = this.wasAtReturn && chunk[0] === NEWLINE ? chunk.subarray(1) : chunk;
    if (chunk.length > 0) this.wasAtReturn = chunk.at(-1) === RETURN;
    let copy: Uint8Array | undefined;
    for (let at = -1; (at = bytes.indexOf(RETURN, at + 1)) >= 0;)
      if (bytes[at + 1] !== NEWLINE) (copy ??= new Uint8Array(bytes))[at] = NEWLINE;
    return copy ?? bytes;
  }
}
