import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { LANES } from '../../client/lane.js';
import { useAnswer } from '../../client/use-answer.js';
import type { Page } from '../../client/use-page-state.js';
import { Examples } from '../../parts/examples.js';
import { FileOpener } from '../../parts/file-opener.js';
import { Panel } from '../../parts/panel.js';
import { EXAMPLES } from '../../state/examples.js';
import { trialOf } from '../../state/state.js';
import type { Verdict } from '../../state/verdicts.js';
import { Inspector } from '../inspector/inspector.js';
import { MessagesEditor } from '../messages/messages-editor.js';
import { FilterPanel } from './filter-panel.js';
import { ResultsPanel } from './results-panel.js';

export function Tester({ page }: { page: Page }): JSX.Element {
  const { state, change, notify } = page;
  const [only, setOnly] = useState<Verdict>();
  useLayoutEffect(() => setOnly(undefined), [state.messages]);
  const request = { ...trialOf(state), chosen: state.chosen, only };
  const results = useAnswer(LANES.messages, 'results', request);

  const areEncoded = results.answer?.areEncoded;
  useLayoutEffect(() => {
    if (!areEncoded || state.layout === 'wire') return;
    change({ layout: 'wire', displaced: '' });
    notify({ text: 'These are encoded AMQP messages, so the layout is now wire.' });
  }, [areEncoded]);

  const choose = (chosen: number): void => {
    change({ chosen });
    setOnly(undefined);
  };
  return (
    <>
      <Examples page={page} examples={EXAMPLES} />
      <div class="column">
        <FilterPanel page={page} results={results} />
        <Panel title="Messages" controls={<FileOpener page={page} into="messages" />}>
          <MessagesEditor
            label="Messages"
            text={state.messages}
            results={results}
            onChange={(messages) => change({ messages })}
            onChoose={choose}
          />
          <p class="quiet footnote">
            Paste or drop JSON, an array, JSON Lines, or AMQP bytes in base64 or hex.
          </p>
        </Panel>
      </div>
      <div class="column">
        <ResultsPanel page={page} results={results} only={only} onOnly={setOnly} />
        <Inspector page={page} account={results.answer?.account} />
      </div>
    </>
  );
}
