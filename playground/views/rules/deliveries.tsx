import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { LANES } from '../../client/lane.js';
import { useAnswer } from '../../client/use-answer.js';
import { FileOpener } from '../../parts/file-opener.js';
import { grouped } from '../../parts/numbers.js';
import { Prose } from '../../editors/prose.js';
import { NEEDS_RULES, Waiting } from '../../parts/waiting.js';
import { ruleSourceOf } from '../../state/state.js';
import type { Deliveries as Answer, DeliveriesRequest } from '../../worker/rules/deliveries.js';
import { Counts } from '../messages/counts.js';
import { MessagesEditor } from '../messages/messages-editor.js';
import { Rows } from '../messages/rows.js';
import { RuleLink, Some, tryOut, Working, type TabProps } from './rule-parts.js';
import { QUIET_MILLISECONDS } from './use-rules-editor.js';

type Only = DeliveriesRequest['only'];

/** Which rules each message reaches. */
export function Deliveries({ page, view }: TabProps): JSX.Element {
  const { state, change, replace } = page;
  const messages = state.ruleMessages;
  const [chosen, choose] = useState(0);
  const [only, setOnly] = useState<Only>();
  useLayoutEffect(() => setOnly(undefined), [messages, state.rules]);
  useLayoutEffect(() => choose(0), [messages]);
  const results = useAnswer(
    LANES.slow,
    'deliveries',
    { ...ruleSourceOf(state), messages, chosen, only },
    QUIET_MILLISECONDS / 2,
  );
  const { answer, isStale } = results;
  const trial = answer?.trial;
  const borrow = (): void =>
    replace({ ruleMessages: state.messages }, "The rules now have the tester's messages.");
  return (
    <>
      <div class="controls">
        <FileOpener page={page} into="ruleMessages" label="Open messages…" />
        <button onClick={borrow}>Use the tester's messages</button>
      </div>
      <MessagesEditor
        label="Messages for the rules"
        text={messages}
        results={results}
        onChange={(ruleMessages) => change({ ruleMessages })}
        onChoose={(index) => (choose(index), setOnly(undefined))}
      />
      <Working label="Matching" {...results}>
        {answer === undefined ? (
          <Waiting {...results} needs={NEEDS_RULES} />
        ) : (
          <>
            {answer.advice && <Advice advice={answer.advice} />}
            <Counts counts={answer.counts} only={only} onOnly={setOnly} />
            <RuleCounts answer={answer} view={view} only={only} onOnly={setOnly} />
            <Rows results={answer} chosen={chosen} choose={choose} />
            {trial && (
              <button aria-disabled={isStale} onClick={() => !isStale && tryOut(page, trial)}>
                See why, in the tester
              </button>
            )}
          </>
        )}
      </Working>
    </>
  );
}

function Advice({
  advice: { problem, layout },
}: {
  advice: NonNullable<Answer['advice']>;
}): JSX.Element {
  return (
    <p class="caution advice">
      <span>
        <Prose text={layout ? `${problem} The layout \`${layout}\` fits them.` : problem} />
      </span>
    </p>
  );
}

function RuleCounts(props: {
  answer: Answer;
  view: TabProps['view'];
  only: Only;
  onOnly: (only: Only) => void;
}): JSX.Element {
  const {
    answer: { isOrdered, rules, lines },
    view,
    only,
    onOnly,
  } = props;
  return (
    <>
      <h3>
        {isOrdered
          ? 'A message reaches only the first rule that matches it'
          : 'A message reaches every rule that matches it'}
      </h3>
      <ul class="rule-counts">
        <Some items={rules} atFirst={10} noun="rules">
          {({ count, ...place }, index) => (
            <li>
              <RuleLink place={place} view={view} />
              <span class="bar ours" style={{ '--share': count / Math.max(1, lines.length) }} />
              <button
                class="chip"
                aria-label={`${place.name}: ${grouped(count)}`}
                title="List only these"
                aria-pressed={index === only}
                disabled={count === 0}
                onClick={() => onOnly(index === only ? undefined : index)}
              >
                {grouped(count)}
              </button>
            </li>
          )}
        </Some>
      </ul>
    </>
  );
}
