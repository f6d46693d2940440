import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { LANES } from '../../client/lane.js';
import { useAnswer } from '../../client/use-answer.js';
import type { Page } from '../../client/use-page-state.js';
import { EXAMPLES } from '../../state/examples.js';
import { type Trial, trialOf } from '../../state/state.js';
import type { Verdict } from '../../state/verdicts.js';
import { Inspector } from '../inspector/inspector.js';
import { FilterPanel } from './filter-panel.js';
import { MessagesPanel } from './messages-panel.js';
import { ResultsPanel } from './results-panel.js';

export function Tester({ page }: { page: Page }): JSX.Element {
  const { state } = page;
  const [only, setOnly] = useState<Verdict>();
  useLayoutEffect(() => setOnly(undefined), [state.messages]);
  const request = { ...trialOf(state), chosen: state.chosen, only };
  const results = useAnswer(LANES.messages, 'results', request);
  return (
    <>
      <Examples page={page} />
      <div class="column">
        <FilterPanel page={page} results={results} />
        <MessagesPanel page={page} results={results} onChoose={() => setOnly(undefined)} />
      </div>
      <div class="column">
        <ResultsPanel page={page} results={results} only={only} onOnly={setOnly} />
        <Inspector page={page} account={results.answer?.account} />
      </div>
    </>
  );
}

function Examples({ page: { state, change, replace } }: { page: Page }): JSX.Element {
  const isShown = (trial: Trial): boolean =>
    Object.entries(trial).every(([name, value]) => state[name as keyof Trial] === value);
  const open = (trial: Trial): void => {
    const changes = { ...trial, chosen: 0 };
    if (Object.values(EXAMPLES).some(isShown)) change(changes);
    else replace(changes, 'The example has replaced your filter and messages.');
  };
  return (
    <div class="examples" role="group" aria-labelledby="examples">
      <span id="examples" class="quiet">
        Examples
      </span>
      {Object.entries(EXAMPLES).map(([name, trial]) => (
        <button class="chip" aria-pressed={isShown(trial)} onClick={() => open(trial)}>
          {name}
        </button>
      ))}
    </div>
  );
}
