import { json } from '@codemirror/lang-json';
import type { Text, Transaction } from '@codemirror/state';
import { EditorView, lineNumbers, placeholder } from '@codemirror/view';
import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { showUnderlines, type Underline } from '../../editors/underlines.js';
import { useEditor } from '../../editors/use-editor.js';
import { showVerdicts, verdictGutter } from '../../editors/verdict-gutter.js';
import type { BadLine, Listing, Marks } from '../../worker/trial/listing.js';

interface Props {
  readonly label: string;
  readonly text: string;
  readonly results: { readonly answer?: Marks & Listing; readonly isStale: boolean };
  readonly onChange: (text: string) => void;
  /** Called when the cursor has chosen a message. */
  readonly onChoose: (index: number) => void;
}

type Place = readonly [line: number, column: number];

export function MessagesEditor({ label, text, results, onChange, onChoose }: Props): JSX.Element {
  const { answer, isStale } = results;
  // Which message is there is known only once the text has been read.
  const [touched, setTouched] = useState<Place>();
  const { holder, view } = useEditor({
    label,
    text,
    onChange,
    extensions: () => [
      lineNumbers(),
      verdictGutter,
      json(),
      EditorView.lineWrapping,
      placeholder('{"color": "red", "weight": 5}'),
      EditorView.updateListener.of(({ transactions }) => {
        const last = transactions.findLast((each) =>
          ['select', 'input', 'delete'].some((kind) => each.isUserEvent(kind)),
        );
        if (last) setTouched(placeTouchedBy(last));
      }),
    ],
  });

  useLayoutEffect(() => {
    if (!view || isStale) return;
    showVerdicts(view, answer?.lines ?? [], answer?.verdicts ?? []);
    const underlines = answer?.badLines.map((bad) => underlineOf(bad, view.state.doc));
    showUnderlines(view, underlines ?? []);
  }, [view, answer, isStale]);

  useLayoutEffect(() => {
    if (!touched || !answer || isStale) return;
    setTouched(undefined);
    onChoose(Math.max(0, messageAt(answer, touched)));
  }, [touched, answer, isStale]);

  const chosenLine = isStale ? undefined : answer?.chosen?.line;
  useLayoutEffect(() => {
    if (view && chosenLine && !view.hasFocus) reveal(view, chosenLine);
  }, [view, chosenLine]);

  return <div ref={holder} class="editor messages" />;
}

/** The cursor's, or the start of what was pasted. */
function placeTouchedBy(transaction: Transaction): Place {
  const { changes, newDoc, newSelection, startState } = transaction;
  const { head } = newSelection.main;
  const start = transaction.isUserEvent('input.paste')
    ? changes.mapPos(startState.selection.main.from, -1)
    : head;
  const offset = start + Math.max(0, newDoc.sliceString(start, head).search(/\S/));
  const { number, from } = newDoc.lineAt(offset);
  return [number, offset - from + 1];
}

/** The index of the last that starts at or before this place, or of the first on its line. */
function messageAt({ lines, columns }: Marks, [line, column]: Place): number {
  const before = lines.findLastIndex(
    (start, at) => start < line || (start === line && (columns[at] as number) <= column),
  );
  return Math.max(before, lines.indexOf(line));
}

function underlineOf({ line, lastLine, part, problem }: BadLine, doc: Text): Underline {
  const [{ from }, { to }] = [doc.line(line), doc.line(lastLine)];
  const end = part && line === lastLine ? Math.min(from + part.end, to) : to;
  return {
    span: { start: Math.min(from + (part?.start ?? 0), end), end },
    severity: 'error',
    message: problem,
  };
}

/** CodeMirror's own way would scroll the page too. */
function reveal(view: EditorView, line: number): void {
  const { top, bottom } = view.lineBlockAt(view.state.doc.line(line).from);
  const { scrollDOM: box } = view;
  if (top < box.scrollTop || bottom > box.scrollTop + box.clientHeight)
    box.scrollTop = top - box.clientHeight / 3;
}
