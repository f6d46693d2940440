import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { LANES } from '../../client/lane.js';
import { useAnswer } from '../../client/use-answer.js';
import { counted, grouped } from '../../parts/numbers.js';
import { Trouble } from '../../parts/problems.js';
import type { Trial } from '../../state/state.js';
import type { RaceResult } from '../../worker/trial/race.js';

export function Race({ trial }: { trial: Trial }): JSX.Element {
  const [heat, setHeat] = useState<{ number: number; trial: Trial }>();
  // Times for another filter or other messages would mislead.
  useEffect(() => setHeat(undefined), Object.values(trial));
  return (
    <>
      <div class="controls">
        <button class="primary" onClick={() => setHeat({ number: (heat?.number ?? 0) + 1, trial })}>
          Start the race
        </button>
        <span class="quiet">The generated code against the interpreter, on these messages.</span>
      </div>
      <div class="heat" aria-live="polite">
        {heat && <Heat key={heat.number} trial={heat.trial} />}
      </div>
    </>
  );
}

function Heat({ trial }: { trial: Trial }): JSX.Element {
  const { answer, error, progress } = useAnswer(LANES.slow, 'race', trial);
  if (error !== undefined) return <Trouble text={error} />;
  return answer ? (
    <Chart result={answer} />
  ) : (
    <progress aria-label="Racing" value={progress ?? 0} />
  );
}

const brief = (number: number): string =>
  number.toLocaleString('en', { maximumSignificantDigits: 2 });

function Chart({ result }: { result: RaceResult }): JSX.Element {
  const { generated, interpreted, parsed, messages, matches } = result;
  const longest = Math.max(generated, interpreted, parsed ?? 0);
  const bar = (name: string, nanoseconds: number, look: string): JSX.Element => (
    <>
      <dt>{name}</dt>
      <dd>
        <span class={`bar ${look}`} style={{ '--share': nanoseconds / longest }} />
        {brief(nanoseconds)} ns
      </dd>
    </>
  );
  return (
    <>
      <p class="sentence">
        The generated code is <strong>{brief(interpreted / generated)} times</strong> as fast as the
        interpreter
        {parsed !== undefined &&
          `, and takes ${brief(generated / parsed)} times as long as parsing the JSON`}
        .
      </p>
      <dl class="bars">
        {bar('Generated code', generated, 'ours')}
        {bar('Interpreter', interpreted, 'other')}
        {parsed !== undefined && bar('JSON.parse alone', parsed, 'parser')}
      </dl>
      <p class="quiet">
        Time for one message in this browser, so shorter is faster. Both matched {grouped(matches)}{' '}
        of {counted(messages, 'message')}.
        {parsed !== undefined &&
          ' Here the filter gets the JSON as text, which it must first turn into bytes.'}
      </p>
    </>
  );
}
