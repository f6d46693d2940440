/** One question about some filters, from their trees to an example or a proof that there is none. */
import { ANY_ATTRIBUTE } from '../../runtime/index.js';
import type { Condition } from '../tree/expression.js';
import { isThere, Oddness, type Blank, type Blanks, type Candidate } from './blanks.js';
import { candidatesOf, noteLimits, type Format } from './candidates.js';
import { Conformance, noteListedValues } from './conformance.js';
import { ExampleWriter } from './example.js';
import { Goals } from './goals.js';
import { Grounding, type Ground } from './grounding.js';
import { ListLengths } from './list-lengths.js';
import { Effort, unlessOutOfWork } from './logic/effort.js';
import { all, any, firstOf, junction, maskOf, type Formula, type Mask } from './logic/formula.js';
import { solve } from './logic/search.js';
import { Spellings } from './spellings.js';
import { survey } from './survey.js';

export interface Manner {
  /** Whether an example should have every field that it can, and a value of just the oddness asked for. */
  readonly isFull?: boolean;
  /** Whether a pattern's field has one value, unless the schema makes it a list. */
  readonly hasSingleValues?: boolean;
}

export interface Example {
  readonly example: Record<string, unknown>;
  readonly oddFields: readonly string[];
}

export class Question {
  private readonly grounding: Grounding;
  private readonly filters: readonly (readonly [Ground, mustMatch: boolean])[];
  /** Set once an example has been found, but was too large to write. */
  hasHugeExample = false;
  private forExamples: Formula | undefined;

  /** Throws OutOfWork. Each stage may take so many `steps`. */
  constructor(
    trees: readonly (readonly [Condition, mustMatch: boolean])[],
    private readonly blanks: Blanks,
    private readonly format: Format,
    private readonly manner: Manner,
    private readonly steps: number,
  ) {
    const lengths = new ListLengths();
    for (const [tree, mustMatch] of trees) lengths.noteFilter(tree, mustMatch);
    const effort = new Effort(steps);
    const spellings = new Spellings(
      blanks,
      trees.map(([tree]) => tree),
    );
    this.grounding = new Grounding(blanks, spellings, lengths, !manner.hasSingleValues, effort);
    this.filters = trees.map(([tree, mustMatch]) => [this.grounding.of(tree), mustMatch]);
    survey(this.grounding.claims, blanks, format);
    blanks.all.forEach(noteLimits);
    noteListedValues(blanks, effort);
    // Too many classes of strings leave an example possible, so they have an effort apart.
    const forStrings = new Effort(steps / 4);
    for (const { interests } of blanks.all) interests.values(forStrings);
    for (const blank of blanks.all) blank.candidates = candidatesOf(blank, format, effort);
  }

  get hasDoubts(): boolean {
    return this.grounding.claims.some(({ standIn }) => standIn);
  }

  /** Why no proof can be had, if that is so. */
  get omission(): string | undefined {
    const isComplete = this.blanks.all.every(({ interests }) => interests.isComplete);
    return isComplete ? this.grounding.omission : 'the patterns on one field are too intricate';
  }

  /** False if there may be such a message. Undefined if the work ran out. */
  isImpossible(): boolean | undefined {
    return unlessOutOfWork(() => {
      const effort = new Effort(this.steps);
      const formula = this.hasDoubts
        ? this.formula(true, effort)
        : (this.forExamples ??= this.formula(false, effort));
      return solve(formula, this.domainsUpTo(Oddness.Unwritable), effort) === undefined;
    });
  }

  /** A message with no value that is odder than this. It has yet to be checked. */
  example(oddness: Oddness): Example | undefined {
    const { blanks, manner } = this;
    const isThatOdd = (each: Candidate): boolean => each.oddness === oddness;
    const fields = blanks.all.filter(
      ({ path, expected, isSpare }) => path && expected !== 0 && !isSpare,
    );
    const domains = unlessOutOfWork(() => {
      const effort = new Effort(this.steps);
      const goals = new Goals(false, effort);
      const needsOdd = manner.isFull && oddness !== Oddness.Ordinary;
      const odd =
        !needsOdd ||
        junction(
          'any',
          fields.map((blank) => goals.has(blank, isThatOdd)),
        );
      this.forExamples ??= this.formula(false, effort);
      return solve(all(this.forExamples, odd), this.domainsUpTo(oddness), effort);
    });
    if (domains === undefined) return undefined;
    const choices = blanks.all.map(({ number, candidates, isSpare }) => {
      const domain = domains[number] as Mask;
      const absent =
        manner.isFull && !isSpare
          ? 0n
          : domain & maskOf(candidates, ({ raw }) => raw === undefined);
      return candidates[firstOf(absent || domain)];
    });
    const chosen = ({ number }: Blank): Candidate => choices[number] as Candidate;
    const example = unlessOutOfWork(() =>
      new ExampleWriter(blanks, chosen, this.format, new Effort(this.steps)).message(),
    );
    this.hasHugeExample ||= example === undefined;
    const oddFields = manner.isFull ? fields.filter((blank) => isThatOdd(chosen(blank))) : [];
    return example && { example, oddFields: oddFields.map(({ name }) => name) };
  }

  /** A blank that can have no such value has its least odd ones. */
  private domainsUpTo(limit: Oddness): Mask[] {
    return this.blanks.all.map(({ candidates, expected, isSpare }) => {
      // A field that is only asked whether it is there is as ordinary without a value.
      const isOptional = limit === Oddness.Ordinary && (expected === 0 || isSpare);
      const most: Oddness = Math.max(
        isOptional ? Oddness.Absent : limit,
        candidates[0]?.oddness ?? limit,
      );
      return maskOf(candidates, ({ oddness }) => oddness <= most);
    });
  }

  private formula(isForProof: boolean, effort: Effort): Formula {
    const goals = new Goals(isForProof, effort);
    const filters = this.filters.map(([ground, mustMatch]) => goals.gives(ground, true, mustMatch));
    const conformance = new Conformance(this.blanks, goals.has.bind(goals), this.format, effort);
    const schema = conformance.of(undefined, this.blanks.schema);
    return junction('all', [...filters, schema, this.ofAttributes(goals)]);
  }

  /** A message with this attribute or that one has some attribute. */
  private ofAttributes(goals: Goals): Formula {
    const attributes = this.blanks.inside().filter(({ path }) => path?.lookup === 'attributeEntry');
    const some = attributes.find(({ key }) => key === ANY_ATTRIBUTE);
    if (some === undefined) return true;
    const absences = attributes.map((blank) => goals.has(blank, (each) => !isThere(each)));
    return any(goals.has(some, isThere), junction('all', absences));
  }
}
