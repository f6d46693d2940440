/** Where in a file the mistake of a definition stands. */
import { isScalar, type Node } from 'yaml';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { JsonSpans } from '../../editor/json-spans.js';
import type { ConfigFile } from './config-file.js';
import { offsetInFile } from './scalar-offsets.js';

export type IsComputed = (written: string) => boolean;

const spansOfScalars = new WeakMap<Node, JsonSpans>();

export function offsetOf(
  file: ConfigFile,
  definition: Node,
  { path = [], drawing, span }: Diagnostic,
  isComputed?: IsComputed,
): number {
  const node = file.follow(definition, path);
  const start = node.range?.[0] ?? 0;
  if (!isScalar(node)) return start;
  const text = node.source ?? '';
  // A pattern may be JSON text, and the path then goes on inside it.
  const depth = path.findIndex((_, at) => file.follow(definition, path.slice(0, at)) === node);
  if (depth >= 0 && /^\s*\{/.test(text)) {
    const spans = spansOfScalars.get(node) ?? new JsonSpans(text);
    spansOfScalars.set(node, spans);
    return offsetInFile(file.text, node, text, spans.spanOf(path.slice(depth)).start);
  }
  return drawing === '' || isComputed?.(text)
    ? start
    : offsetInFile(file.text, node, text, span.start);
}
