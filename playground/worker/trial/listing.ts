/** Many messages as the page shows them: a mark for each, and the rows around the chosen one. */
import { printable, type Span } from '../../../compiler/exports/for-tools.js';
import type { Verdict } from '../../state/verdicts.js';
import type { Entry } from './entries.js';

export interface BadLine {
  readonly line: number;
  readonly lastLine: number;
  /** Where it starts and ends, if it has only a part of its line. */
  readonly part: Span | undefined;
  readonly problem: string;
}

export interface Marks {
  readonly counts: Partial<Record<Verdict, number>>;
  /** For each message. */
  readonly lines: readonly number[];
  readonly columns: readonly number[];
  readonly verdicts: readonly Verdict[];
  readonly badLines: readonly BadLine[];
}

export interface Row {
  readonly index: number;
  readonly line: number;
  readonly column: number | undefined;
  readonly verdict: Verdict;
  readonly summary: string;
}

export interface Listing {
  readonly rows: readonly Row[];
  /** Undefined if there are no messages. */
  readonly chosen: Row | undefined;
  /** Where the rows start among those listed, and the messages that open the pages beside them. */
  readonly page: { first: number; total: number; previous?: number; next?: number };
}

interface Judged {
  readonly entries: readonly Entry[];
  readonly verdicts: readonly Verdict[];
}

const [ROWS_PER_PAGE, LONGEST_SUMMARY] = [50, 200];

/** Others have only the mark in the gutter. */
const MOST_UNDERLINED = 1000;

export function marksOf({ entries, verdicts }: Judged): Marks {
  const counts: Marks['counts'] = {};
  for (const verdict of verdicts) counts[verdict] = (counts[verdict] ?? 0) + 1;
  return {
    counts,
    lines: entries.map(({ line }) => line),
    columns: entries.map(({ column = 1 }) => column),
    verdicts,
    badLines: entries
      .filter((_, index) => verdicts[index] === 'bad')
      .slice(0, MOST_UNDERLINED)
      .map(badLineOf),
  };
}

function badLineOf({ line, column, lastLine = line, text, problem = '' }: Entry): BadLine {
  const part = column ? { start: column - 1, end: column - 1 + text.length } : undefined;
  return { line, lastLine, part, problem };
}

/** Lists the wanted messages, or all if there is no such one. */
export function listingOf(
  { entries, verdicts }: Judged,
  chosen: number,
  isWanted: (index: number) => boolean,
  summaryAt: (index: number) => string,
): Listing {
  const wanted = [...entries.keys()].filter(isWanted);
  const listed = wanted.length > 0 ? wanted : [...entries.keys()];
  const position = Math.max(0, listed.indexOf(chosen));
  const first = position - (position % ROWS_PER_PAGE);
  const rows = listed.slice(first, first + ROWS_PER_PAGE).map((index): Row => {
    const { line, column } = entries[index] as Entry;
    const summary = printable(summaryAt(index).slice(0, LONGEST_SUMMARY));
    return { index, line, column, verdict: verdicts[index] as Verdict, summary };
  });
  const [previous, next] = [listed[first - ROWS_PER_PAGE], listed[first + ROWS_PER_PAGE]];
  return {
    rows,
    chosen: rows[position - first],
    page: { first, total: listed.length, previous, next },
  };
}
