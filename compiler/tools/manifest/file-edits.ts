/** Turns the correction of a definition into one of the YAML or JSON file that holds it. */
import { isCollection, isMap, isScalar, type Node, type Scalar } from 'yaml';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { draw } from '../../diagnostics/drawing.js';
import type { Edit } from '../../diagnostics/edit.js';
import { type Change, changeOf, editInJson } from '../../editor/json-edits.js';
import { JsonSpans } from '../../editor/json-spans.js';
import { isJsonText } from '../../front/structured/json-text.js';
import type { ConfigFile } from './config-file.js';
import type { IsComputed } from './diagnostic-offsets.js';
import { editOfKey, editOfScalar, rewritten } from './scalar-edits.js';

/** Undefined unless the file spells out what is to be corrected. */
export function editInFile(
  file: ConfigFile,
  definition: Node,
  diagnostic: Diagnostic,
  isComputed?: IsComputed,
): Edit | undefined {
  const change = changeOf(diagnostic);
  if (change === undefined) return undefined;
  const { path } = change;
  let [holder, node, depth]: [Node | undefined, Node, number] = [undefined, definition, 0];
  for (; depth < path.length && isCollection(node); depth++) {
    const inner = file.follow(node, path.slice(depth, depth + 1));
    if (inner === node) return undefined;
    [holder, node] = [node, inner];
  }
  if (depth === path.length && change.kind === 'key')
    return renaming(file, holder, node, change.key);
  if (depth === path.length && change.kind === 'intoList') return intoList(file, node);
  if (!isScalar(node) || node.tag !== undefined || isComputed?.(node.source ?? ''))
    return undefined;
  const edit = editOfValue(node, change, depth, diagnostic);
  if (change.kind === 'value' && depth === path.length && typeof change.value !== 'string')
    return edit && rewritten(node, edit.text);
  return edit && editOfScalar(file.text, node, edit);
}

function editOfValue(
  { source: text = '' }: Scalar,
  change: Change,
  depth: number,
  { span, drawing }: Diagnostic,
): Edit | undefined {
  if (depth < change.path.length)
    return isJsonText(text) ? editInJson(new JsonSpans(text), change, depth) : undefined;
  // A template's reader may have made the filter's text out of this one.
  if (change.kind === 'text') return draw(text, span) === drawing ? change.edit : undefined;
  return change.kind === 'value' && text === change.was
    ? { span: { start: 0, end: text.length }, text: String(change.value) }
    : undefined;
}

function renaming(
  file: ConfigFile,
  map: Node | undefined,
  value: Node,
  name: string,
): Edit | undefined {
  const key = isMap(map) && !map.has(name) && map.items.find((each) => each.value === value)?.key;
  return isScalar(key) ? editOfKey(file.text, key, name) : undefined;
}

function intoList({ text: fileText }: ConfigFile, node: Node): Edit | undefined {
  const [start = 0, end = 0] = node.range ?? [];
  const written = fileText.slice(start, end);
  const fitsInBrackets = isScalar(node)
    ? node.type === 'PLAIN'
      ? !/[,[\]{}\n]/.test(written)
      : /^['"]/.test(written)
    : isMap(node) && node.flow;
  return fitsInBrackets && !node.tag && !node.anchor
    ? { span: { start, end }, text: `[${written}]` }
    : undefined;
}
