import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { counted, grouped } from '../../parts/numbers.js';
import { Prose } from '../../parts/prose.js';
import type { Trial } from '../../state/state.js';
import type { Verdict } from '../../state/verdicts.js';
import type { Example, ShownFinding, TopicReview } from '../../worker/rule-review.js';
import { OverlapPicture } from './overlap-picture.js';

type OnTry = (trial: Trial) => void;

const KINDS: Readonly<Record<ShownFinding['kind'], [look: Verdict, words: string]>> = {
  never: ['failed', 'Never matches'],
  shadowed: ['failed', 'Shadowed'],
  gap: ['failed', 'Gap'],
  always: ['unknown', 'Always matches'],
  duplicate: ['unknown', 'Duplicate'],
  covered: ['unknown', 'Covered'],
  overlap: ['unknown', 'Overlap'],
  unknown: ['untested', 'Undecided'],
};

export function TopicFindings({
  review,
  onTry,
}: {
  review: TopicReview;
  onTry: OnTry;
}): JSX.Element {
  const { title, allowsGaps, rules, findings } = review;
  return (
    <div class="details topic">
      <h3 aria-live="polite">
        {title !== undefined && `${title.replace(/^./, (first) => first.toUpperCase())}: `}
        {counted(rules.length, 'rule')}, {counted(findings.length, 'finding')}
      </h3>
      <OverlapPicture review={review} />
      {findings.length === 0 && !allowsGaps && <p>Each message is taken by exactly one rule.</p>}
      <ul class="findings">
        <Some items={findings} atFirst={50} noun="findings">
          {({ kind, sentence, examples }) => (
            <li>
              <p>
                <span class={`badge ${KINDS[kind][0]}`}>{KINDS[kind][1]}</span>{' '}
                <Prose text={sentence} />
              </p>
              <ul>
                <Some items={examples} atFirst={6} noun="examples">
                  {(example) => <ExampleLine example={example} onTry={onTry} />}
                </Some>
              </ul>
            </li>
          )}
        </Some>
      </ul>
    </div>
  );
}

function ExampleLine({ example, onTry }: { example: Example; onTry: OnTry }): JSX.Element {
  const { label, trial } = example;
  return (
    <li class="example">
      <div>
        {label && <p class="quiet">{label}</p>}
        <code>{trial.messages}</code>
      </div>
      <button onClick={() => onTry(trial)}>Try it</button>
    </li>
  );
}

/** The first items of a list, and a button for more. */
function Some<Item>(props: {
  items: readonly Item[];
  atFirst: number;
  noun: string;
  children: (item: Item) => JSX.Element;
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
