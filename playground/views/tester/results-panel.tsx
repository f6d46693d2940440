import type { JSX } from 'preact';
import type { Answered } from '../../client/use-answer.js';
import type { Page } from '../../client/use-page-state.js';
import { Badge } from '../../parts/badge.js';
import { counted, grouped } from '../../parts/numbers.js';
import { Panel } from '../../parts/panel.js';
import { Trouble } from '../../parts/problems.js';
import { Prose } from '../../parts/prose.js';
import { type Verdict, VERDICTS } from '../../state/verdicts.js';
import type { LayoutAdvice } from '../../worker/layout-advice.js';
import type { Results, Row } from '../../worker/results.js';

interface Props {
  readonly page: Page;
  readonly results: Answered<'results'>;
  readonly only: Verdict | undefined;
  readonly onOnly: (only: Verdict | undefined) => void;
}

export function ResultsPanel({ page, results, only, onOnly }: Props): JSX.Element {
  const { answer, error, isStale } = results;
  const counts = (Object.keys(VERDICTS) as Verdict[]).flatMap((verdict) => {
    const count = answer?.counts[verdict];
    return count === undefined ? (
      []
    ) : (
      <button
        key={verdict}
        class="chip"
        title="List only these"
        aria-pressed={verdict === only}
        onClick={() => onOnly(verdict === only ? undefined : verdict)}
      >
        <Badge kind={verdict}>
          {VERDICTS[verdict]} {grouped(count)}
        </Badge>
      </button>
    );
  });
  return (
    <Panel title="Results" controls={<div class="controls counts">{counts}</div>} isBusy={isStale}>
      <Trouble text={error} />
      {answer?.advice && <Advice page={page} advice={answer.advice} />}
      {answer && <Rows page={page} results={answer} />}
    </Panel>
  );
}

function Advice({ page, advice }: { page: Page; advice: LayoutAdvice }): JSX.Element {
  const { problem, layout } = advice;
  const follow = (): void => {
    page.change({ layout });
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

function Rows({ page, results }: { page: Page; results: Results }): JSX.Element {
  const { rows, account, counts, lines } = results;
  if (account === undefined)
    return <p class="quiet empty">Add a message, and its result appears here.</p>;
  const choose = (chosen: number): void => page.change({ chosen });
  const isListed = rows.some(({ index }) => index === page.state.chosen);
  const chosen = isListed ? page.state.chosen : account.index;
  return (
    <>
      <p class="for-readers" role="status">
        {counts.untested
          ? `${counted(counts.untested, 'message')} not tested.`
          : `${grouped(counts.match ?? 0)} of ${counted(lines.length, 'message')} matched.`}
      </p>
      <div
        class="rows"
        role="radiogroup"
        aria-label="The message to explain"
        key={results.page.first}
        style={{ '--digits': `${Math.max(...rows.map((row) => placeOf(row).length))}ch` }}
      >
        {rows.map(({ index, verdict, summary, ...place }) => (
          <label class="row" key={index}>
            <input
              type="radio"
              name="chosen"
              checked={index === chosen}
              onChange={() => choose(index)}
            />
            <span class="line">
              <span class="for-readers">Line </span>
              {placeOf(place)}
            </span>
            <Badge kind={verdict}>{VERDICTS[verdict]}</Badge>
            <span class="summary" title={summary}>
              {summary}
            </span>
          </label>
        ))}
      </div>
      <Pager results={results} choose={choose} />
    </>
  );
}

function placeOf({ line, column }: Pick<Row, 'line' | 'column'>): string {
  return column === undefined ? `${line}` : `${line}:${column}`;
}

function Pager(props: { results: Results; choose: (index: number) => void }): JSX.Element | null {
  const { page, rows } = props.results;
  if (rows.length === page.total) return null;
  // A button that became `disabled` would lose the focus.
  const turn = (label: string, index: number | undefined): JSX.Element => (
    <button
      aria-disabled={index === undefined}
      onClick={() => index !== undefined && props.choose(index)}
    >
      {label}
    </button>
  );
  return (
    <div class="controls pager">
      {turn('Previous', page.previous)}
      <span class="quiet">
        {grouped(page.first + 1)} to {grouped(page.first + rows.length)} of {grouped(page.total)}
      </span>
      {turn('Next', page.next)}
    </div>
  );
}
