import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useDrops } from '../client/opening.js';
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
  useDrops(page);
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
        <div class="controls actions">
          <Steps page={page} />
          <Share state={state} />
        </div>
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

function Steps({ page: { canStep, step } }: { page: Page }): JSX.Element {
  // A button that became `disabled` would lose the focus.
  const stepper = (label: string, direction: Direction): JSX.Element => (
    <button
      aria-disabled={!canStep(direction)}
      title={`${label} an example, a file or a link`}
      onClick={() => step(direction)}
    >
      {label}
    </button>
  );
  return (
    <>
      {stepper('Undo', 'undo')}
      {stepper('Redo', 'redo')}
    </>
  );
}

/** It stands in the flow of the page, so that it covers nothing. */
function NoticeBar({ page: { state, notice, notify } }: { page: Page }): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (notice?.isProblem) holder.current?.scrollIntoView({ block: 'nearest' });
  }, [notice]);
  const dismiss = (): void => {
    notify(undefined);
    document.getElementById(`view-${state.view}`)?.focus({ preventScroll: true });
  };
  return (
    <div ref={holder} aria-live="polite">
      {notice && (
        <div class={notice.isProblem ? 'notice trouble' : 'notice'}>
          <p role={notice.isProblem ? 'alert' : undefined}>{notice.text}</p>
          <button onClick={dismiss}>Dismiss</button>
        </div>
      )}
    </div>
  );
}
