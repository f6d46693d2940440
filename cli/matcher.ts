import {
  judgeOf,
  originsOf,
  verdictsOn,
  type Judge,
  type Verdicts,
} from '../compiler/exports/for-tools.js';
import { failureSummary, MismatchTally, unlikeSummary } from './failure-summary.js';
import type { MessageSource, ReadMessage } from './messages/message-source.js';
import { mayHideUnlikeKinds, unlikeKindsIn } from './mismatches.js';
import type { Subject } from './subject.js';

interface Run extends Judge {
  readonly name: string | undefined;
  readonly failures: MismatchTally;
  matches: number;
}

export type NamedVerdicts = Verdicts<Pick<Run, 'name'>>;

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
      ...judgeOf(filter.analysis),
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
  verdictsOn(read: ReadMessage): NamedVerdicts | undefined {
    const verdicts = verdictsOn(read, this.runs, this.stopsAtMatch);
    const { matching, failing, isDamaged } = verdicts;
    for (const run of matching) run.matches++;
    for (const { failures } of failing) if (!failures.note(read)) failures.noteMisfit(read);
    if (isDamaged) this.source.reportDamage(read);
    if (failing.length > 0) this.failed++;
    this.hasMatched ||= matching.length > 0;
    const isWorthALook = this.total++ < MOST_LOOKED_AT && !this.hasMatched;
    if (isWorthALook && this.unlikeTallies.filter((tally) => tally.note(read)).length > 0)
      this.unlike++;
    return isDamaged && matching.length === 0 ? undefined : verdicts;
  }
}
