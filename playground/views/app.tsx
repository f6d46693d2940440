import type { JSX } from 'preact';
import type { Direction } from '../client/replacements.js';
import { type Page, type Start, usePageState } from '../client/use-page-state.js';
import { TabPanel, Tabs } from '../parts/tabs.js';
import { VIEWS } from '../state/state.js';
import { RuleSets } from './rules/rule-sets.js';
import { Share } from './share.js';
import { Tester } from './tester/tester.js';

export function App({ start }: { start: Start }): JSX.Element {
  const page = usePageState(start);
  const { state, change } = page;
  return (
    <>
      <header>
        <h1>
          filtc <span>playground</span>
        </h1>
        <Tabs
          id="view"
          label="Views"
          tabs={VIEWS}
          value={state.view}
          onChange={(view) => change({ view })}
        />
        <p class="quiet">
          Everything runs in your browser. Your messages never leave this machine.
        </p>
        <Share state={state} />
      </header>
      <main>
        <NoticeBar page={page} />
        <TabPanel id="view" value={state.view} class="view">
          {state.view === 'tester' ? <Tester page={page} /> : <RuleSets page={page} />}
        </TabPanel>
      </main>
    </>
  );
}

function NoticeBar({ page }: { page: Page }): JSX.Element {
  const { state, notice, canStep, step, notify } = page;
  // A button that became `disabled` would lose the focus.
  const stepper = (label: string, direction: Direction): JSX.Element => (
    <button aria-disabled={!canStep(direction)} onClick={() => step(direction)}>
      {label}
    </button>
  );
  const dismiss = (): void => {
    notify(undefined);
    document.getElementById(`view-${state.view}`)?.focus({ preventScroll: true });
  };
  return (
    <div class="notices" aria-live="polite">
      {notice && (
        <div class={notice.isProblem ? 'notice trouble' : 'notice'}>
          <p role={notice.isProblem ? 'alert' : undefined}>{notice.text}</p>
          <div class="controls">
            {!notice.isProblem && stepper('Undo', 'undo')}
            {!notice.isProblem && stepper('Redo', 'redo')}
            <button onClick={dismiss}>Dismiss</button>
          </div>
        </div>
      )}
    </div>
  );
}
