/** A run as the page shows it: its totals, the rows around the chosen message, and an account of that one. */
import { schemaSeenIn, type JsonSchema } from '../../../compiler/exports/for-tools.js';
import type { Trial } from '../../state/state.js';
import type { Verdict } from '../../state/verdicts.js';
import { accountOf, summaryOf, type Account } from './account.js';
import { FOR_ENCODED, layoutAdviceFor, type LayoutAdvice } from './layout-advice.js';
import { listingOf, marksOf, type Listing, type Marks } from './listing.js';
import { hasOwnLayout } from './options.js';
import { remembering } from './remembering.js';
import { runOf, type Run } from './run.js';

export interface ResultsRequest extends Trial {
  readonly chosen: number;
  /** Lists the messages with this verdict alone, if there are any. */
  readonly only: Verdict | undefined;
}

interface Overview extends Marks {
  readonly advice: LayoutAdvice | undefined;
  /** Whether the messages can only be meant for the layout `wire`. */
  readonly areEncoded: boolean;
  readonly seen: JsonSchema | undefined;
}

export interface Results extends Overview, Listing {
  /** Undefined if there are no messages. */
  readonly account: Account | undefined;
}

export function results(request: ResultsRequest): Results {
  const run = runOf(request);
  const isWanted = (index: number): boolean => run.verdicts[index] === request.only;
  const listing = listingOf(run, request.chosen, isWanted, (index) => summaryOf(run, index));
  const account = listing.chosen && accountOf(run, listing.chosen.index);
  return { ...overviewOf(run), ...listing, account };
}

const overviewOf = remembering((run: Run): Overview => {
  const {
    entries,
    hasEncoded,
    ofRecords,
    reading: { scope, setup, problems },
  } = run;
  const layout = entries.find(({ message }) => message)?.layout ?? scope.layout;
  const messages = entries.flatMap((entry) => (entry.layout === layout && entry.message) || []);
  // Under `wire`, JSON is read as under `rhea`.
  const isJsonOfAmqp = messages.length === 0 || layout.name === 'rhea';
  return {
    ...marksOf(run),
    advice:
      hasEncoded && !scope.layout.decoded
        ? FOR_ENCODED
        : layoutAdviceFor(ofRecords ? [ofRecords] : [], entries),
    areEncoded:
      hasEncoded &&
      !hasOwnLayout(setup, problems) &&
      (isJsonOfAmqp || scope.layout.decoded !== undefined),
    seen: schemaSeenIn(messages, { ...scope, layout }),
  };
});
