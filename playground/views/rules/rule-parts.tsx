/** What the tabs of a rule set have in common. */
import type { EditorView } from '@codemirror/view';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Page } from '../../client/use-page-state.js';
import { selectLine } from '../../editors/underlines.js';
import { grouped } from '../../parts/numbers.js';
import type { Trial } from '../../state/state.js';
import type { Verdict } from '../../state/verdicts.js';
import type { RulePlace } from '../../worker/rules/places.js';
import type { Example } from '../../worker/rules/rule-review.js';

export interface TabProps {
  readonly page: Page;
  /** The editor of the rules. */
  readonly view: EditorView | undefined;
}

export type KindLabel = readonly [look: Verdict, words: string];

export function KindBadge({ label: [look, words] }: { label: KindLabel }): JSX.Element {
  return <span class={`badge ${look}`}>{words}</span>;
}

export function tryOut({ offer }: Page, trial: Trial): void {
  offer({ ...trial, view: 'tester', tab: 'why', chosen: 0 });
  document.getElementById('view-tester')?.focus();
}

export function RuleLink({
  place,
  view,
}: {
  place: RulePlace;
  view: EditorView | undefined;
}): JSX.Element {
  const { name, line } = place;
  const text = name === `line ${line}` ? name : `${name}, line ${line}`;
  return (
    <button class="link place" onClick={() => view && selectLine(view, line)}>
      {text}
    </button>
  );
}

export function ExampleList({
  page,
  examples,
}: {
  page: Page;
  examples: readonly Example[];
}): JSX.Element {
  return (
    <ul>
      <Some items={examples} atFirst={6} noun="examples">
        {({ label, trial }) => (
          <li class="example">
            <div>
              {label && <p class="quiet">{label}</p>}
              <code>{trial.messages}</code>
            </div>
            <button onClick={() => tryOut(page, trial)}>Try it</button>
          </li>
        )}
      </Some>
    </ul>
  );
}

/** The first items of a list, and a button for more. */
export function Some<Item>(props: {
  items: readonly Item[];
  atFirst: number;
  noun: string;
  children: (item: Item, index: number) => JSX.Element;
}): JSX.Element {
  const { items, atFirst, noun, children } = props;
  const [count, setCount] = useState(atFirst);
  return (
    <>
      {items.slice(0, count).map(children)}
      {items.length > count && (
        <li>
          <button class="link" onClick={() => setCount(4 * count)}>
            Show more of the {grouped(items.length)} {noun}
          </button>
        </li>
      )}
    </>
  );
}

/** Holds an answer, and shows how far the next one has come. */
export function Working(props: {
  label: string;
  isStale: boolean;
  progress?: number;
  children: ComponentChildren;
}): JSX.Element {
  const { label, isStale, progress, children } = props;
  return (
    <div class="working" aria-busy={isStale}>
      {isStale && progress !== undefined && <progress aria-label={label} value={progress} />}
      {children}
    </div>
  );
}
