/** Underlines problems, and tells each under the pointer. */
import { setDiagnostics } from '@codemirror/lint';
import type { EditorView } from '@codemirror/view';
import { render } from 'preact';
import type { Diagnostic, Span } from '../../compiler/exports/for-tools.js';
import { Prose } from './prose.js';

export interface Underline extends Pick<Diagnostic, 'span' | 'severity' | 'message' | 'edit'> {
  readonly hint?: string;
}

type Edit = NonNullable<Diagnostic['edit']>;

const LONGEST_QUOTED_EDIT = 30;

export function showUnderlines(view: EditorView, underlines: readonly Underline[]): void {
  const { doc } = view.state;
  const diagnostics = underlines.map(({ span, severity, message, hint, edit }) => ({
    from: Math.min(span.start, doc.length),
    // CodeMirror loops for ever on a range that ends before its start.
    to: Math.min(Math.max(span.start, span.end), doc.length),
    severity,
    message,
    renderMessage: (): Node => {
      const holder = document.createElement('span');
      render(<Prose text={hint ? `${message}\n${hint}` : message} />, holder);
      return holder;
    },
    actions: edit && [
      { name: titleOf(edit), apply: () => view.state.doc === doc && applyEdit(view, edit) },
    ],
  }));
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

export function titleOf({ text }: Edit): string {
  if (text.trim() === '') return 'Remove it';
  return text.length > LONGEST_QUOTED_EDIT ? 'Correct it' : `Write ${text.trim()}`;
}

export function applyEdit(view: EditorView, { span, text }: Edit): void {
  const changes = { from: span.start, to: span.end, insert: text };
  view.dispatch({ changes, selection: { anchor: span.start + text.length }, scrollIntoView: true });
  view.focus();
}

export function select(view: EditorView, { start, end }: Span): void {
  const { length } = view.state.doc;
  const selection = { anchor: Math.min(start, length), head: Math.min(end, length) };
  view.dispatch({ selection, scrollIntoView: true });
  view.focus();
}

export function selectLine(view: EditorView, line: number): void {
  const { doc } = view.state;
  const { to, text } = doc.line(Math.min(line, doc.lines));
  select(view, { start: to - text.trimStart().length, end: to });
}
