/** Turns the correction of a structured filter's entry into one of the JSON text that holds it. */
import type { Node } from 'jsonc-parser';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { Edit, EntryEdit } from '../diagnostics/edit.js';
import { isJsonText } from '../front/structured/json-text.js';
import type { Path } from '../tree/span.js';
import { JsonSpans } from './json-spans.js';

export type Change =
  EntryEdit | { readonly kind: 'text'; readonly path: Path; readonly edit: Edit };

export function changeOf({ path = [], edit, entryEdit }: Diagnostic): Change | undefined {
  return entryEdit ?? (edit && { kind: 'text', path, edit });
}

/** The text is that of the part which lies `depth` keys deep. Undefined if it lacks the entry. */
export function editInJson(spans: JsonSpans, change: Change, depth: number): Edit | undefined {
  if (change.path.length < depth) return undefined;
  const { node, rest } = spans.follow(change.path.slice(depth));
  if (rest.length === 0) return editOfNode(spans, node, change);
  // A pattern may be JSON text, and the path then goes on inside it.
  const inner: unknown = node.value;
  if (typeof inner !== 'string' || !isJsonText(inner)) return undefined;
  const edit = editInJson(new JsonSpans(inner), change, change.path.length - rest.length);
  return edit && editInString(spans, node, edit);
}

function editOfNode(spans: JsonSpans, node: Node, change: Change): Edit | undefined {
  const spanOf = ({ offset, length }: Node): Edit['span'] => ({
    start: offset,
    end: offset + length,
  });
  const span = spanOf(node);
  switch (change.kind) {
    case 'text':
      return node.type === 'string' ? editInString(spans, node, change.edit) : undefined;
    case 'key': {
      const [key] = node.parent?.type === 'property' ? (node.parent.children ?? []) : [];
      // The path cannot tell a repeated key from its twin, and a new twin would be a new mistake.
      const names = node.parent?.parent?.children?.map(
        ({ children }): unknown => children?.[0]?.value,
      );
      const isAlone =
        names?.filter((name) => name === key?.value || name === change.key).length === 1;
      return key && isAlone ? { span: spanOf(key), text: JSON.stringify(change.key) } : undefined;
    }
    case 'value':
      return node.value === change.was ? { span, text: JSON.stringify(change.value) } : undefined;
    case 'intoList':
      return node.parent && node.type !== 'array'
        ? { span, text: `[${spans.text.slice(span.start, span.end)}]` }
        : undefined;
  }
}

function editInString(spans: JsonSpans, node: Node, { span, text }: Edit): Edit {
  return { span: spans.inString(node, span), text: JSON.stringify(text).slice(1, -1) };
}
