import { json } from '@codemirror/lang-json';
import type { Text } from '@codemirror/state';
import { EditorView, lineNumbers, placeholder } from '@codemirror/view';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Answered } from '../../client/use-answer.js';
import type { Page } from '../../client/use-page-state.js';
import { showUnderlines, type Underline } from '../../editors/underlines.js';
import { useEditor } from '../../editors/use-editor.js';
import { showVerdicts, verdictGutter } from '../../editors/verdict-gutter.js';
import { FileOpener } from '../../parts/file-opener.js';
import { Panel } from '../../parts/panel.js';
import type { BadLine, Results } from '../../worker/results.js';

interface Props {
  readonly page: Page;
  readonly results: Answered<'results'>;
  /** Called when the cursor has chosen a message. */
  readonly onChoose: () => void;
}

export function MessagesPanel({ page, results, onChoose }: Props): JSX.Element {
  const { answer, isStale } = results;
  const latest = useRef(answer);
  latest.current = answer;

  const { holder, view } = useEditor({
    label: 'Messages',
    text: page.state.messages,
    onChange: (messages) => page.change({ messages }),
    extensions: () => [
      lineNumbers(),
      verdictGutter,
      json(),
      EditorView.lineWrapping,
      placeholder('{"color": "red", "weight": 5}'),
      EditorView.updateListener.of(({ state, transactions }) => {
        if (!transactions.some((each) => each.isUserEvent('select'))) return;
        const { head } = state.selection.main;
        const { number, from } = state.doc.lineAt(head);
        const chosen = latest.current ? messageAt(latest.current, number, head - from + 1) : -1;
        if (chosen < 0) return;
        page.change({ chosen });
        onChoose();
      }),
    ],
  });

  useLayoutEffect(() => {
    if (!view || isStale) return;
    showVerdicts(view, answer?.lines ?? [], answer?.verdicts ?? []);
    const underlines = answer?.badLines.map((bad) => underlineOf(bad, view.state.doc));
    showUnderlines(view, underlines ?? []);
  }, [view, answer, isStale]);

  const chosenLine = isStale ? undefined : answer?.account?.line;
  useLayoutEffect(() => {
    if (view && chosenLine && !view.hasFocus) reveal(view, chosenLine);
  }, [view, chosenLine]);

  return (
    <Panel title="Messages" controls={<FileOpener page={page} into="messages" />}>
      <div ref={holder} class="editor messages" />
      <p class="quiet footnote">
        Paste or drop JSON, an array, JSON Lines, or AMQP bytes in base64 or hex.
      </p>
    </Panel>
  );
}

/** The index of the last that starts at or before this place, or of the first on its line. */
function messageAt({ lines, columns }: Results, line: number, column: number): number {
  const before = lines.findLastIndex(
    (start, at) => start < line || (start === line && (columns[at] as number) <= column),
  );
  return Math.max(before, lines.indexOf(line));
}

function underlineOf({ line, lastLine, part, problem }: BadLine, doc: Text): Underline {
  const [{ from }, { to }] = [doc.line(line), doc.line(lastLine)];
  const end = part && line === lastLine ? Math.min(from + part.end, to) : to;
  return { span: { start: from + (part?.start ?? 0), end }, severity: 'error', message: problem };
}

/** CodeMirror's own way would scroll the page too. */
function reveal(view: EditorView, line: number): void {
  const { top, bottom } = view.lineBlockAt(view.state.doc.line(line).from);
  const { scrollDOM: box } = view;
  if (top < box.scrollTop || bottom > box.scrollTop + box.clientHeight)
    box.scrollTop = top - box.clientHeight / 3;
}
