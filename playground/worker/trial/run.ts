/** A filter, run over all the messages. */
import {
  BACKENDS,
  explainerOf,
  forRecords,
  isDamage,
  judgeOf,
  onRecords,
  type Analysis,
  type Explanation,
  type Judge,
  type MessageLayout,
} from '../../../compiler/exports/for-tools.js';
import { Failure, toResult } from '../../../runtime/index.js';
import type { Trial } from '../../state/state.js';
import { resultOf, type Verdict } from '../../state/verdicts.js';
import { entriesIn, type Entry } from './entries.js';
import { readingOf, type Reading } from './reading.js';
import { remembering } from './remembering.js';

/** The filter for one form of message. */
interface Examiner extends Judge {
  readonly analysis: Analysis;
  readonly explain: (message: unknown) => Explanation;
}

export class Run {
  readonly entries: readonly Entry[];
  readonly hasEncoded: boolean;
  readonly verdicts: readonly Verdict[];
  /** The filter as it reads JSON. Undefined if it has an error. */
  readonly ofRecords: Analysis | undefined;
  private readonly examiners = new Map<MessageLayout, Examiner>();

  constructor(
    readonly reading: Reading,
    messages: string,
  ) {
    const { scope, analysis, definition } = reading;
    const { layout } = forRecords(scope);
    ({ entries: this.entries, hasEncoded: this.hasEncoded } = entriesIn(
      messages,
      layout !== scope.layout,
      layout,
    ));
    this.ofRecords = analysis && onRecords(definition, analysis);
    for (const each of new Set([analysis, this.ofRecords]))
      if (each) this.examiners.set(each.scope.layout, examinerOf(each));
    this.verdicts = this.entries.map((entry) => this.verdictOn(entry));
  }

  /** Undefined unless the entry at this index was tested. */
  examinerAt(index: number): Examiner | undefined {
    if (this.verdicts[index] === 'bad') return undefined;
    return this.examiners.get((this.entries[index] as Entry).layout);
  }

  private verdictOn({ message, layout, problem }: Entry): Verdict {
    const examiner = this.examiners.get(layout);
    if (message === undefined || examiner === undefined) return problem ? 'bad' : 'untested';
    const outcome = examiner.outcomeOf(message);
    if (problem && isDamage(outcome, layout)) return 'bad';
    return resultOf(toResult(outcome), outcome instanceof Failure);
  }
}

function examinerOf(analysis: Analysis): Examiner {
  return { ...judgeOf(analysis), analysis, explain: explainerOf(analysis, BACKENDS.auto) };
}

const lastRun = remembering((reading: Reading, messages: string) => new Run(reading, messages));

export function runOf(trial: Trial): Run {
  return lastRun(readingOf(trial), trial.messages);
}
