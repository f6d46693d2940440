/** CodeMirror, bound to a text of the page's state. */
import { defaultKeymap, history, historyField, historyKeymap } from '@codemirror/commands';
import { bracketMatching, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { EditorState, type Extension } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

interface EditorSettings {
  /** For a screen reader. */
  readonly label: string;
  readonly text: string;
  /** Without it, the text is read-only. */
  readonly onChange?: (text: string) => void;
  /** Called once. */
  readonly extensions: () => Extension;
}

/** By label, each editor as it was when its view was left, so that Ctrl+Z still reaches back. */
const closed = new Map<string, EditorState>();

export function useEditor(settings: EditorSettings): {
  holder: RefObject<HTMLDivElement | null>;
  view: EditorView | undefined;
} {
  const holder = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const latest = useRef(settings);
  latest.current = settings;
  const shown = useRef(settings.text);

  useLayoutEffect(() => {
    const { label, text, onChange, extensions } = settings;
    const before = closed.get(label);
    shown.current = before?.doc.toString() ?? text;
    const listener = EditorView.updateListener.of(({ docChanged, state }) => {
      const typed = docChanged ? state.doc.toString() : shown.current;
      if (typed !== shown.current) latest.current.onChange?.((shown.current = typed));
    });
    const created = new EditorView({
      parent: holder.current as HTMLDivElement,
      doc: before?.doc ?? text,
      extensions: [
        extensions(),
        listener,
        history(),
        before ? historyField.init(() => before.field(historyField)) : [],
        bracketMatching(),
        indentOnInput(),
        highlightSpecialChars({ addSpecialChars: /\p{Surrogate}/u }),
        syntaxHighlighting(classHighlighter),
        // Tab is left to move the focus.
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorState.readOnly.of(onChange === undefined),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      ],
    });
    setView(created);
    return () => {
      if (onChange) closed.set(label, created.state);
      created.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    if (view === undefined || settings.text === shown.current) return;
    shown.current = settings.text;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: settings.text },
      selection: { anchor: 0 },
    });
    if (settings.onChange) view.scrollDOM.scrollTo(0, 0);
  }, [view, settings.text]);

  return { holder, view };
}
