import {
  acceptCompletion,
  autocompletion,
  closeCompletion,
  completionStatus,
  type CompletionContext,
  type CompletionResult,
} from '@codemirror/autocomplete';
import { Prec, type Extension } from '@codemirror/state';
import { EditorView, keymap, type Command } from '@codemirror/view';
import type { Completion } from '../../compiler/exports/for-tools.js';

type Complete = (text: string, offset: number) => Promise<readonly Completion[]>;

export function completion(complete: Complete): Extension {
  const offersAt = async (
    text: string,
    offset: number,
    isAsked: boolean,
  ): Promise<readonly Completion[]> => {
    // If the worker is lost, the filter's panel says so.
    const offers = await complete(text, offset).catch(() => []);
    return offers.length > 0 && (isAsked || isWelcome(offers, text)) ? offers : [];
  };
  const source = async ({
    state,
    pos,
    explicit,
  }: CompletionContext): Promise<CompletionResult | null> => {
    const offers = await offersAt(state.doc.toString(), pos, explicit);
    const [first] = offers;
    if (first === undefined) return null;
    return {
      from: first.span.start,
      to: first.span.end,
      filter: false,
      options: offers.map(({ label, detail }) => ({ label, detail })),
    };
  };
  /** The list on show may be a letter behind. The key then takes what the list is about to have. */
  const acceptOr =
    (otherwise: string): Command =>
    (view) => {
      if (acceptCompletion(view)) return true;
      // Tab has no other use in the middle of a word, so it also waits for a list that is still to open.
      const isDue = otherwise === '' && completionStatus(view.state) === 'pending';
      if (listIn(view) === null && !isDue) return false;
      closeCompletion(view);
      const [text, { head }] = [view.state.doc.toString(), view.state.selection.main];
      void offersAt(text, head, false).then(([first]) =>
        insertLate(
          view,
          text,
          first ?? { label: otherwise, span: { start: head, end: head } },
          head,
        ),
      );
      return true;
    };
  return [
    Prec.highest(
      keymap.of([
        { key: 'Tab', run: acceptOr('') },
        { key: 'Enter', run: acceptOr('\n') },
      ]),
    ),
    autocompletion({ override: [source], icons: false, interactionDelay: 0 }),
    // Safari lets the keyboard scroll only what can take the focus.
    EditorView.updateListener.of(({ view }) => listIn(view)?.setAttribute('tabindex', '0')),
  ];
}

function listIn({ dom }: EditorView): Element | null {
  return dom.querySelector('[role=listbox]');
}

/** The offer was made for `text`. What has been typed at `head` since then stays, and follows it. */
function insertLate(
  view: EditorView,
  text: string,
  offer: Pick<Completion, 'label' | 'span'>,
  head: number,
): void {
  const { label, span } = offer;
  const now = view.state.doc.toString();
  if (
    now.length < text.length ||
    !now.startsWith(text.slice(0, head)) ||
    !now.endsWith(text.slice(head))
  )
    return;
  const insert = label + now.slice(head, head + now.length - text.length);
  view.dispatch({
    changes: { from: span.start, to: span.end + now.length - text.length, insert },
    selection: { anchor: span.start + insert.length },
    userEvent: 'input.complete',
  });
}

/** An open list takes the Enter key, so it stays shut between words, and once a word is whole. */
function isWelcome(offers: readonly Completion[], text: string): boolean {
  const { span, kind } = offers[0] as Completion;
  const typed = text.slice(span.start, span.end).toLowerCase();
  if (typed === '') return kind === 'value' || text[span.start - 1] === '.';
  return offers.every(({ label }) => label.toLowerCase() !== typed);
}
