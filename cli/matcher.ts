import {
  BACKENDS,
  entryPointOf,
  originsOf,
  recordLayoutOf,
  type MessageLayout,
} from '../compiler/exports/for-tools.js';
import { Failure, MALFORMED_MESSAGE, type Outcome } from '../runtime/index.js';
import { failureSummary, MismatchTally, unlikeSummary } from './failure-summary.js';
import type { MessageSource, ReadMessage } from './messages/message-source.js';
import { mayHideUnlikeKinds, unlikeKindsIn } from './mismatches.js';
import type { Subject } from './subject.js';

interface Run {
  readonly name: string | undefined;
  readonly layout: MessageLayout;
  readonly outcomeOf: (message: unknown) => Outcome;
  readonly failures: MismatchTally;
  matches: number;
}

/** The names of the filters that match a message, and of those that fail on it. */
export interface Verdicts {
  readonly matching: readonly (string | undefined)[];
  readonly failing: readonly (string | undefined)[];
}

/** Looking for unlike kinds is slow, and the first messages show them as well as all would. */
const MOST_LOOKED_AT = 10_000;

/** Runs a command's filters on its messages, and keeps count of what went wrong. */
export class Matcher {
  private readonly runs: readonly Run[];
  private readonly unlikeTallies: readonly MismatchTally[];

  private readonly stopsAtMatch: boolean;
  private hasMatched = false;
  private total = 0;
  private failed = 0;
  private unlike = 0;

  constructor(
    { filters, options, isOrdered }: Subject,
    private readonly source: MessageSource,
  ) {
    this.runs = filters.map((filter) => ({
      name: filter.name,
      layout: recordLayoutOf(filter.analysis),
      outcomeOf: entryPointOf(filter.analysis, BACKENDS.auto, 'outcome'),
      failures: new MismatchTally(filter, options, originsOf),
      matches: 0,
    }));
    this.unlikeTallies = filters
      .filter(({ analysis }) => mayHideUnlikeKinds(analysis.checked))
      .map((filter) => new MismatchTally(filter, options, unlikeKindsIn));
    this.stopsAtMatch = isOrdered === true;
  }

  get counts(): [name: string | undefined, matches: number][] {
    return this.runs.map(({ name, matches }) => [name, matches]);
  }

  get summaries(): string[] {
    const { runs, unlikeTallies, failed, unlike, total, source } = this;
    const failures = runs.map((run) => run.failures);
    const lookedAt = Math.min(total, MOST_LOOKED_AT);
    return [
      ...(failed > 0 ? [failureSummary(failures, failed, total, source)] : []),
      ...(unlike > 0 && !this.hasMatched
        ? [unlikeSummary(unlikeTallies, unlike, lookedAt, source)]
        : []),
    ];
  }

  /** Undefined if none matches as the record is damaged, which is then reported. */
  verdictsOn(read: ReadMessage): Verdicts | undefined {
    const names: (string | undefined)[] = [];
    const failing: (string | undefined)[] = [];
    let isDamaged = false;
    for (const run of this.runs) {
      if (run.layout !== read.layout) continue;
      const outcome = run.outcomeOf(read.message);
      if (outcome === true) {
        run.matches++;
        names.push(run.name);
        if (this.stopsAtMatch) break;
      } else if (outcome === MALFORMED_MESSAGE && read.layout.isJsonText) {
        isDamaged = true;
      } else if (outcome instanceof Failure) {
        if (!run.failures.note(read)) run.failures.noteMisfit(read);
        failing.push(run.name);
      }
    }
    if (isDamaged) this.source.reportDamage(read);
    if (failing.length > 0) this.failed++;
    this.hasMatched ||= names.length > 0;
    const isWorthALook = this.total++ < MOST_LOOKED_AT && !this.hasMatched;
    if (isWorthALook && this.unlikeTallies.filter((tally) => tally.note(read)).length > 0)
      this.unlike++;
    return isDamaged && names.length === 0 ? undefined : { matching: names, failing };
  }
}
