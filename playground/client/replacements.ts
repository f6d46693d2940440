/** What examples, files and links have taken the place of. */
import type { State } from '../state/state.js';

export type Direction = 'undo' | 'redo';

/** Each may hold all the messages. */
const MOST_KEPT = 20;

export class Replacements {
  private readonly steps: Record<Direction, Partial<State>[]> = { undo: [], redo: [] };

  record(changes: Partial<State>, state: State): void {
    this.steps.undo = [...this.steps.undo, replacedBy(changes, state)].slice(-MOST_KEPT);
    this.steps.redo = [];
  }

  can(direction: Direction): boolean {
    return this.steps[direction].length > 0;
  }

  /** The changes to make. What they replace is kept for the way back, with all that was typed since. */
  step(direction: Direction, state: State): Partial<State> | undefined {
    const changes = this.steps[direction].pop();
    if (changes)
      this.steps[direction === 'undo' ? 'redo' : 'undo'].push(replacedBy(changes, state));
    return changes;
  }
}

function replacedBy(changes: Partial<State>, state: State): Partial<State> {
  const names = Object.keys(changes) as (keyof State)[];
  return Object.fromEntries(names.map((name) => [name, state[name]]));
}
