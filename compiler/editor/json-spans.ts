/** Finds the entries of a structured filter in its JSON text. */
import { parseTree, type Node } from 'jsonc-parser';
import type { Path, Span } from '../tree/span.js';

export class JsonSpans {
  private readonly root: Node;
  /** The library would search an object for each key, and take the first of two. */
  private readonly members = new Map<Node, Map<unknown, Node | undefined>>();

  /** The text must be valid JSON. */
  constructor(readonly text: string) {
    this.root = parseTree(text) as Node;
  }

  /** The span of the entry at the path, or of the last one on the way. `inText` is a span in the entry's string. */
  spanOf(path: Path, inText?: Span): Span {
    const { node, rest } = this.follow(path);
    const isInString = inText !== undefined && rest.length === 0 && node.type === 'string';
    return isInString ? this.inString(node, inText) : withKey(node);
  }

  /** The last entry on the path, and the steps that lead nowhere from it. */
  follow(path: Path): { node: Node; rest: Path } {
    let node = this.root;
    for (const [at, step] of path.entries()) {
      const inner = this.child(node, step);
      if (inner === undefined) return { node, rest: path.slice(at) };
      node = inner;
    }
    return { node, rest: [] };
  }

  inString(node: Node, inText: Span): Span {
    const limit = node.offset + node.length - 1;
    const first = this.skip(inText.start, node.offset + 1, limit);
    return { start: first, end: this.skip(inText.end - inText.start, first, limit) };
  }

  private child(node: Node, step: Path[number]): Node | undefined {
    if (node.type !== 'object') return node.children?.[Number(step)];
    if (!this.members.has(node))
      this.members.set(
        node,
        new Map(node.children?.map(({ children = [] }) => [children[0]?.value, children[1]])),
      );
    return this.members.get(node)?.get(String(step));
  }

  /** Steps over so many characters of a string, in which an escape is one. */
  private skip(count: number, from: number, limit: number): number {
    let at = from;
    for (let left = count; left > 0 && at < limit; left--)
      at += this.text[at] !== '\\' ? 1 : this.text[at + 1] === 'u' ? 6 : 2;
    return at;
  }
}

function withKey({ parent, offset, length }: Node): Span {
  return { start: parent?.type === 'property' ? parent.offset : offset, end: offset + length };
}
