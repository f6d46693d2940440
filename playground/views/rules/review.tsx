import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { capitalized } from '../../../compiler/exports/for-tools.js';
import { LANES } from '../../client/lane.js';
import { useAnswer } from '../../client/use-answer.js';
import { counted } from '../../parts/numbers.js';
import { Prose } from '../../editors/prose.js';
import { NEEDS_RULES, Waiting } from '../../parts/waiting.js';
import { ruleSourceOf } from '../../state/state.js';
import type { ShownFinding, TopicReview } from '../../worker/rules/rule-review.js';
import { OverlapPicture } from './overlap-picture.js';
import {
  ExampleList,
  KindBadge,
  RuleLink,
  Some,
  Working,
  type KindLabel,
  type TabProps,
} from './rule-parts.js';
import { QUIET_MILLISECONDS } from './use-rules-editor.js';

const KINDS: Readonly<Record<ShownFinding['kind'], KindLabel>> = {
  never: ['failed', 'Never matches'],
  shadowed: ['failed', 'Shadowed'],
  gap: ['failed', 'Gap'],
  always: ['unknown', 'Always matches'],
  duplicate: ['unknown', 'Duplicate'],
  covered: ['unknown', 'Covered'],
  overlap: ['unknown', 'Overlap'],
  unknown: ['untested', 'Undecided'],
};

export function Review({ page, view }: TabProps): JSX.Element {
  const review = useAnswer(LANES.slow, 'review', ruleSourceOf(page.state), QUIET_MILLISECONDS);
  // Not drawn again at each key, as there may be thousands.
  const topics = useMemo(
    () => review.answer?.map((topic) => <TopicFindings review={topic} page={page} view={view} />),
    [review.answer, view],
  );
  return (
    <Working label="Reviewing" {...review}>
      {topics?.length ? topics : <Waiting {...review} needs={NEEDS_RULES} />}
    </Working>
  );
}

function TopicFindings({ review, page, view }: TabProps & { review: TopicReview }): JSX.Element {
  const { title, isPartition, rules, findings } = review;
  return (
    <div class="topic">
      <h3 aria-live="polite">
        {title !== undefined && `${capitalized(title)}: `}
        {counted(rules.length, 'rule')}, {counted(findings.length, 'finding')}
      </h3>
      <OverlapPicture review={review} />
      {findings.length === 0 && isPartition && <p>Each message is taken by exactly one rule.</p>}
      <ul class="findings">
        <Some items={findings} atFirst={50} noun="findings">
          {({ kind, sentence, places, examples }) => (
            <li>
              <p>
                <KindBadge label={KINDS[kind]} /> <Prose text={sentence} />
              </p>
              <ul class="places">
                <Some items={places} atFirst={6} noun="rules">
                  {(place) => (
                    <li>
                      <RuleLink place={place} view={view} />
                    </li>
                  )}
                </Some>
              </ul>
              <ExampleList page={page} examples={examples} />
            </li>
          )}
        </Some>
      </ul>
    </div>
  );
}
