import type { JSX } from 'preact';
import { LANES } from '../../client/lane.js';
import { useAnswer } from '../../client/use-answer.js';
import { Waiting } from '../../parts/waiting.js';
import type { Setup } from '../../state/state.js';

export function Folded({ setup }: { setup: Setup }): JSX.Element {
  const folded = useAnswer(LANES.messages, 'foldedText', setup);
  if (folded.answer === undefined) return <Waiting {...folded} />;
  return (
    <>
      <p class="quiet">
        What is left to do for each message, once the parameters are filled in and the constants are
        worked out.
      </p>
      <pre class="folded">{folded.answer}</pre>
    </>
  );
}
