/** What examples, files and links have taken the place of. */
import { EXAMPLES } from '../state/examples.js';
import { RULE_EXAMPLES } from '../state/rule-examples.js';
import { LONGEST_TEXT, textsIn, type State } from '../state/state.js';

export type Direction = 'undo' | 'redo';

export interface Step {
  /** With the view in which they stood. */
  readonly values: Partial<State>;
  /** The view that the step back from them shows. */
  readonly laterView: State['view'];
}

export type Steps = Record<Direction, Step[]>;

const [MOST_STEPS, MOST_CHARACTERS] = [200, 8 * LONGEST_TEXT];

export function sizeOf({ values }: Step): number {
  return textsIn(values).reduce((sum, [, text]) => sum + text.length, 0);
}

export class Replacements {
  /** The texts that the page has supplied. */
  private readonly samples = new Set(['']);

  constructor(readonly steps: Steps = { undo: [], redo: [] }) {
    for (const example of Object.values({ ...EXAMPLES, ...RULE_EXAMPLES })) this.offer(example);
  }

  /** Tells that the user did not write these. */
  offer(sample: Partial<State>): void {
    for (const [, text] of textsIn(sample)) this.samples.add(text);
  }

  isUsersWork(values: Partial<State>): boolean {
    return textsIn(values).some(([, text]) => !this.samples.has(text));
  }

  /** Whether the changes take away any of the user's work. */
  record(changes: Partial<State>, state: State): boolean {
    const { undo, redo } = this.steps;
    const step = { values: replacedBy(changes, state), laterView: changes.view ?? state.view };
    // Nothing else leads back to what was typed before an Undo.
    undo.push(...redo.splice(0).filter(({ values }) => this.isUsersWork(values)));
    const takesWork = this.isUsersWork(step.values);
    const isCovered = textsIn(changes).every(([name]) => name in (undo.at(-1)?.values ?? {}));
    // A run of examples is one step.
    if (takesWork || !isCovered || this.isUsersWork(changes)) undo.push(step);
    this.trim();
    return takesWork;
  }

  can(direction: Direction): boolean {
    return this.steps[direction].length > 0;
  }

  /** The changes to make. What they replace is kept for the way back, with all that was typed since. */
  step(direction: Direction, state: State): Partial<State> | undefined {
    const step = this.steps[direction].pop();
    if (step === undefined) return undefined;
    const values = { ...replacedBy(step.values, state), view: step.laterView };
    this.steps[direction === 'undo' ? 'redo' : 'undo'].push({
      values,
      laterView: step.values.view ?? state.view,
    });
    return step.values;
  }

  /** Examples go first, and large files before what was typed. */
  private trim(): void {
    const { undo } = this.steps;
    const drop = (isSpare: (step: Step) => boolean): unknown =>
      undo.splice(Math.max(0, undo.findIndex(isSpare)), 1);
    while (undo.length > MOST_STEPS) drop(({ values }) => !this.isUsersWork(values));
    while (undo.reduce((sum, step) => sum + sizeOf(step), 0) > MOST_CHARACTERS)
      drop((step) => sizeOf(step) > MOST_CHARACTERS / MOST_STEPS);
  }
}

function replacedBy(changes: Partial<State>, state: State): Partial<State> {
  const names = [...Object.keys(changes), 'view'] as (keyof State)[];
  return Object.fromEntries(names.map((name) => [name, state[name]]));
}
