import type { JSX } from 'preact';
import { Badge } from '../../parts/badge.js';
import { counted, grouped } from '../../parts/numbers.js';
import { VERDICTS } from '../../state/verdicts.js';
import type { Listing, Marks, Row } from '../../worker/trial/listing.js';

interface Props {
  readonly results: Marks & Listing;
  /** The results may not have caught up with it. */
  readonly chosen: number;
  readonly choose: (index: number) => void;
}

export function Rows({ results, chosen: wanted, choose }: Props): JSX.Element {
  const { rows, counts, lines } = results;
  if (results.chosen === undefined)
    return <p class="quiet empty">Add a message, and its result appears here.</p>;
  const chosen = rows.some(({ index }) => index === wanted) ? wanted : results.chosen.index;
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

function Pager(props: { results: Listing; choose: (index: number) => void }): JSX.Element | null {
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
