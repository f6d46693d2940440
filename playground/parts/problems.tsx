import type { EditorView } from '@codemirror/view';
import type { JSX } from 'preact';
import { applyEdit, select, titleOf, type Underline } from '../editors/underlines.js';
import { grouped } from './numbers.js';
import { Prose } from '../editors/prose.js';

interface Props {
  readonly problems: readonly Underline[];
  /** The text that the spans lie in, and its editor. */
  readonly text: string;
  readonly view?: EditorView;
  /** Whether the text has changed since they were found. */
  readonly isStale?: boolean;
}

const MOST_LISTED = 20;

/** Errors and warnings with their hints, for those who do not point at an underline. */
export function Problems({ problems, text, view, isStale }: Props): JSX.Element | null {
  if (problems.length === 0) return null;
  return (
    <ul class="problems">
      {problems.slice(0, MOST_LISTED).map(({ severity, message, hint, span, edit }) => (
        <li class={severity}>
          <strong>{severity === 'error' ? 'Error' : 'Warning'}</strong>{' '}
          {view ? (
            <button class="link" onClick={() => select(view, span)}>
              {placeOf(span.start, text)}
            </button>
          ) : (
            placeOf(span.start, text)
          )}
          : <Prose text={message} />
          <p class="quiet">
            <Prose text={hint ?? ''} />{' '}
            {view && edit && (
              <button
                class="edit"
                aria-disabled={isStale}
                onClick={() => !isStale && applyEdit(view, edit)}
              >
                {titleOf(edit)}
              </button>
            )}
          </p>
        </li>
      ))}
      {problems.length > MOST_LISTED && <li>And {grouped(problems.length - MOST_LISTED)} more.</li>}
    </ul>
  );
}

function placeOf(offset: number, text: string): string {
  const lines = text.slice(0, offset).split('\n');
  return `at line ${lines.length}, column ${(lines.at(-1) as string).length + 1}`;
}

/** For work that could not be done at all. */
export function Trouble({ text }: { text: string | undefined }): JSX.Element | null {
  return text === undefined ? null : (
    <p class="trouble" role="alert">
      <Prose text={text} />
    </p>
  );
}
