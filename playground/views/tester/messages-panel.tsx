import { json } from '@codemirror/lang-json';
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

interface Props {
  readonly page: Page;
  readonly results: Answered<'results'>;
  /** Called when the cursor has chosen a message. */
  readonly onChoose: () => void;
}

export function MessagesPanel({ page, results, onChoose }: Props): JSX.Element {
  const { answer, isStale } = results;
  const lines = useRef(answer?.lines);
  lines.current = answer?.lines;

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
        const { number } = state.doc.lineAt(state.selection.main.head);
        const start = lines.current?.findLast((line) => line <= number);
        if (start === undefined) return;
        page.change({ chosen: lines.current?.indexOf(start) });
        onChoose();
      }),
    ],
  });

  useLayoutEffect(() => {
    if (!view || isStale) return;
    showVerdicts(view, answer?.lines ?? [], answer?.verdicts ?? []);
    const underlines = answer?.badLines.map(({ line, lastLine, problem }): Underline => {
      const { doc } = view.state;
      const span = { start: doc.line(line).from, end: doc.line(lastLine).to };
      return { span, severity: 'error', message: problem };
    });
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

/** CodeMirror's own way would scroll the page too. */
function reveal(view: EditorView, line: number): void {
  const { top, bottom } = view.lineBlockAt(view.state.doc.line(line).from);
  const { scrollDOM: box } = view;
  if (top < box.scrollTop || bottom > box.scrollTop + box.clientHeight)
    box.scrollTop = top - box.clientHeight / 3;
}
