/** Turns an edit of a scalar's value into one of the file, in the scalar's own quoting. */
import { parseDocument, type Scalar } from 'yaml';
import { applied, type Edit } from '../../diagnostics/edit.js';
import { offsetInFile } from './scalar-offsets.js';

/** Where a part cannot be replaced, the whole is, in double quotes. Undefined if that will not do either. */
export function editOfScalar(file: string, scalar: Scalar, edit: Edit): Edit | undefined {
  const { source: value = '', type } = scalar;
  const meant = applied(value, edit);
  const start = offsetInFile(file, scalar, value, edit.span.start);
  const old = escaped(value.slice(edit.span.start, edit.span.end), scalar);
  const text = escaped(edit.text, scalar);
  const isExact = file.startsWith(old, start) && !/[\r\n]/.test(old + text);
  const inPlace = { span: { start, end: start + old.length }, text };
  if (type === 'BLOCK_FOLDED' || type === 'BLOCK_LITERAL') return isExact ? inPlace : undefined;
  const [from = 0, to = 0] = scalar.range ?? [];
  const before = file.slice(from, to);
  const after = file.slice(from, start) + text + file.slice(inPlace.span.end, to);
  // The scalar may stand between brackets, where these marks would end it.
  const gainsMarks = type === 'PLAIN' && FLOW_MARK.test(after) && !FLOW_MARK.test(before);
  return isExact && !gainsMarks && valueOf(after) === meant
    ? inPlace
    : rewritten(scalar, JSON.stringify(meant));
}

const FLOW_MARK = /[,[\]{}]/;

export function editOfKey(file: string, key: Scalar, name: string): Edit | undefined {
  return editOfScalar(file, key, { span: { start: 0, end: key.source?.length ?? 0 }, text: name });
}

/** Undefined for a block, whose range takes in the line's end. */
export function rewritten({ range, type }: Scalar, text: string): Edit | undefined {
  return range && !type?.startsWith('BLOCK')
    ? { span: { start: range[0], end: range[1] }, text }
    : undefined;
}

function escaped(text: string, { type }: Scalar): string {
  if (type === 'QUOTE_DOUBLE') return JSON.stringify(text).slice(1, -1);
  return type === 'QUOTE_SINGLE' ? text.replaceAll("'", "''") : text;
}

function valueOf(written: string): unknown {
  const document = parseDocument(`key: ${written}`);
  return document.errors.length === 0 ? document.get('key') : undefined;
}
