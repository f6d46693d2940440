import { StateField, type Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';

/** Whether the last thing done was to start a line. */
const isFresh = StateField.define({
  create: () => false,
  update: (was, transaction) => {
    const { docChanged, selection, newDoc, startState } = transaction;
    if (!docChanged) return was && selection === undefined;
    return transaction.isUserEvent('input') && newDoc.lines === startState.doc.lines + 1;
  },
});

/** Whoever types the spaces at the start of a new line gets those, and not the editor's as well. */
export const ownIndent: Extension = [
  isFresh,
  EditorView.inputHandler.of((view, from, to, text) => {
    const line = view.state.doc.lineAt(from);
    const isAtIndent = line.text.slice(0, from - line.from).trim() === '';
    if (!view.state.field(isFresh) || !isAtIndent || !text.startsWith(' ')) return false;
    view.dispatch({
      changes: { from: line.from, to, insert: text },
      selection: { anchor: line.from + text.length },
      userEvent: 'input.type',
    });
    return true;
  }),
];
