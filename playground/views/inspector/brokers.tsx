import type { JSX } from 'preact';
import { LANES } from '../../client/lane.js';
import { useAnswer } from '../../client/use-answer.js';
import { Waiting } from '../../parts/waiting.js';
import { Badge } from '../../parts/badge.js';
import { counted } from '../../parts/numbers.js';
import { Problems } from '../../parts/problems.js';
import { DIALECTS } from '../../state/choices.js';
import { type Trial } from '../../state/state.js';
import type { Verdict } from '../../state/verdicts.js';
import type { BrokerReport } from '../../worker/trial/brokers.js';

const STANCES: Readonly<Record<BrokerReport['stance'], [look: Verdict, words: string]>> = {
  agrees: ['match', 'No known difference'],
  differs: ['unknown', 'Differs'],
  refuses: ['failed', 'Refuses it'],
  unchecked: ['untested', 'Takes no filter of this form'],
};

export function Brokers({ trial }: { trial: Trial }): JSX.Element {
  const reports = useAnswer(LANES.messages, 'compareBrokers', trial);
  if (reports.answer === undefined) return <Waiting {...reports} />;
  return (
    <>
      <p class="quiet">
        What each would do with this very text, which it reads in its own dialect.
      </p>
      {reports.answer.map(({ name, dialect, stance, diagnostics, changed }) => (
        <div class="broker">
          <h3>
            {name} <Badge kind={STANCES[stance][0]}>{STANCES[stance][1]}</Badge>
          </h3>
          {changed && (
            <p>
              In the dialect {DIALECTS[dialect]}, the answer changes for{' '}
              {counted(changed.count, 'message')}, {changed.count > 1 && 'the first '}on line{' '}
              {changed.line}.
            </p>
          )}
          <Problems problems={diagnostics} text={trial.filter} />
        </div>
      ))}
    </>
  );
}
