/** What the stages of one review share: the living rules, the findings, and a bound on the searches. */
import type { Answer, Found, Solver } from '../solver.js';
import type { Constraints } from './disjoint.js';
import type { Finding, Rule } from './finding.js';
import { Neighbours } from './neighbours.js';
import { doubtAbout } from './unknown-values.js';

export type Progress = (done: number, total: number) => void;

export interface ReviewOptions {
  /** Whether a message goes only to the first rule that matches it. */
  readonly isOrdered?: boolean;
  /** Whether most messages are meant to match no rule, as on an event bus. */
  readonly allowsGaps?: boolean;
  /** A filter that every message matches, so that a gap shows one that could arrive. */
  readonly everyMessage?: string;
  /** What becomes of a message in a gap, as a sentence, if it is worse than one would think. */
  readonly fateInGap?: string;
  /** Whether all the rules have one receiver, which gets a message only once. */
  readonly allowsOverlaps?: boolean;
  readonly progress?: Progress;
}

/** Beyond so many searches for each rule, the pairs that are left stay undecided. */
const SEARCHES_PER_RULE = 100;

/** A rule that has not been proved dead. */
export interface Living<Named> {
  readonly rule: Named;
  /** Among the living. */
  readonly number: number;
  /** Undefined if it is unknown whether there is one. */
  readonly example: Found | undefined;
  /** Whether it matches some message in which no pattern meets several values. Only then do its constraints bound its covers. */
  readonly isPlain: boolean;
  readonly isAlways: boolean;
  readonly constraints: Constraints;
  readonly coveredBy: Set<Living<Named>>;
}

export class Inquiry<Named extends Rule> {
  readonly findings: Finding<Named>[] = [];
  readonly living: Living<Named>[] = [];
  /** By the reason. */
  readonly undecided = new Map<string, Set<Named>>();
  private neighbours: Neighbours | undefined;
  private searchesLeft: number;
  private done = 0;

  constructor(
    readonly rules: readonly Named[],
    readonly solver: Solver,
    readonly options: ReviewOptions,
  ) {
    this.searchesLeft = SEARCHES_PER_RULE * Math.max(rules.length, 50);
  }

  /** Each rule has three turns: alone, for covers and for overlaps. */
  step(): void {
    this.options.progress?.(this.done++, 3 * this.rules.length);
  }

  noted(answer: Answer, question: string, rules: readonly Named[]): Answer {
    if (answer.verdict !== 'unknown') return answer;
    const reason = `${question}: ${answer.reason}`;
    const all = this.undecided.get(reason) ?? new Set();
    for (const rule of rules) all.add(rule);
    this.undecided.set(reason, all);
    return answer;
  }

  /** `finding` is the verdict that would be reported. */
  ofPair(
    question: string,
    rules: readonly Named[],
    finding: Answer['verdict'],
    search: () => Answer,
  ): Answer {
    const answer: Answer =
      this.searchesLeft-- > 0
        ? search()
        : { verdict: 'unknown', reason: 'there are too many pairs' };
    const reason = answer.verdict === finding ? doubtAbout(rules) : undefined;
    return this.noted(
      reason === undefined ? answer : { verdict: 'unknown', reason },
      question,
      rules,
    );
  }

  /** In their order, the rules that may share a plain message with it. All must be known by then. */
  near({ number }: Living<Named>): Living<Named>[] {
    const { living } = this;
    this.neighbours ??= new Neighbours(living.map(({ constraints }) => constraints));
    return this.neighbours.of(number).map((each) => living[each] as Living<Named>);
  }
}

export function inOrder<Named>(some: Iterable<Living<Named>>): Living<Named>[] {
  return [...some].sort((a, b) => a.number - b.number);
}
