import type { JSX } from 'preact';
import type { Answered } from '../../client/use-answer.js';
import type { Page } from '../../client/use-page-state.js';
import { Panel } from '../../parts/panel.js';
import { Trouble } from '../../parts/problems.js';
import { Prose } from '../../editors/prose.js';
import type { Verdict } from '../../state/verdicts.js';
import type { LayoutAdvice } from '../../worker/trial/layout-advice.js';
import { Counts } from '../messages/counts.js';
import { Rows } from '../messages/rows.js';

interface Props {
  readonly page: Page;
  readonly results: Answered<'results'>;
  readonly only: Verdict | undefined;
  readonly onOnly: (only: Verdict | undefined) => void;
}

export function ResultsPanel({ page, results, only, onOnly }: Props): JSX.Element {
  const { answer, error, isStale } = results;
  const counts = <Counts counts={answer?.counts} only={only} onOnly={onOnly} />;
  return (
    <Panel title="Results" controls={counts} isBusy={isStale}>
      <Trouble text={error} />
      {answer?.advice && <Advice page={page} advice={answer.advice} />}
      {answer && (
        <Rows
          results={answer}
          chosen={page.state.chosen}
          choose={(chosen) => page.change({ chosen })}
        />
      )}
    </Panel>
  );
}

function Advice({ page, advice }: { page: Page; advice: LayoutAdvice }): JSX.Element {
  const { problem, layout } = advice;
  const follow = (): void => {
    page.change({ layout, displaced: '' });
    // The button is about to go.
    document.querySelector<HTMLElement>('.rows :checked')?.focus();
  };
  return (
    <div class="caution advice">
      <p>
        <Prose text={problem} />
      </p>
      {layout && <button onClick={follow}>Use the layout {layout}</button>}
    </div>
  );
}
