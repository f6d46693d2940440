/** Finds the entries of a structured filter in its JSON text. */
import type { Path, Span } from '../tree/span.js';

interface Entry {
  /** Where its key starts, or else its value. */
  readonly start: number;
  readonly value: { start: number; end: number };
  readonly inner: Map<string, Entry>;
}

export class JsonSpans {
  private readonly root: Entry;

  /** The text must be valid JSON. */
  constructor(private readonly text: string) {
    const top: Entry = { start: 0, value: { start: 0, end: 0 }, inner: new Map() };
    const open = [top];
    let key: { name: string; start: number } | undefined;
    for (const { 0: token, index: start } of text.matchAll(TOKENS)) {
      const holder = open.at(-1) as Entry;
      const end = start + token.length;
      if (token === '}' || token === ']') {
        holder.value.end = end;
        open.pop();
      } else if (holder !== top && text[holder.value.start] === '{' && !key) {
        key = { name: JSON.parse(token) as string, start };
      } else {
        const entry = { start: key?.start ?? start, value: { start, end }, inner: new Map() };
        holder.inner.set(key?.name ?? String(holder.inner.size), entry);
        if (token === '{' || token === '[') open.push(entry);
        key = undefined;
      }
    }
    this.root = top.inner.get('0') ?? top;
  }

  /** The span of the entry at the path, or of the last one on the way. `inText` is a span in the entry's string. */
  spanOf(path: Path, inText?: Span): Span {
    let entry = this.root;
    for (const step of path) {
      const inner = entry.inner.get(String(step));
      if (inner === undefined) return { start: entry.start, end: entry.value.end };
      entry = inner;
    }
    const { start, end } = entry.value;
    if (inText === undefined || this.text[start] !== '"') return { start: entry.start, end };
    const first = this.skip(inText.start, start + 1, end - 1);
    return { start: first, end: this.skip(inText.end - inText.start, first, end - 1) };
  }

  /** Steps over so many characters of a string, in which an escape is one. */
  private skip(count: number, from: number, limit: number): number {
    let at = from;
    for (let left = count; left > 0 && at < limit; left--)
      at += this.text[at] !== '\\' ? 1 : this.text[at + 1] === 'u' ? 6 : 2;
    return at;
  }
}

const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s,:{}[\]]+/g;
