/** The page's state, from a link or from the tab's storage, and the notices about where it came from. */
import { useEffect, useRef, useState } from 'preact/hooks';
import type { State } from '../state/state.js';
import { putInHistory, takeLink, viewInHistory } from './address.js';
import { type Direction, Replacements } from './replacements.js';
import { keepInStorage, restored } from './storage.js';

export interface Notice {
  readonly text: string;
  readonly isProblem?: boolean;
}

export interface Page {
  readonly state: State;
  readonly notice: Notice | undefined;
  readonly change: (changes: Partial<State>) => void;
  /** For a change that takes away what was typed, and so can be undone. */
  readonly replace: (changes: Partial<State>, text: string) => void;
  /** The same for an example, which needs a notice only if it replaces the user's work. */
  readonly offer: (example: Partial<State>) => void;
  readonly canStep: (direction: Direction) => boolean;
  readonly step: (direction: Direction) => void;
  readonly notify: (notice: Notice | undefined) => void;
}

export interface Start {
  readonly state: State;
  readonly notice?: Notice;
  readonly replacements: Replacements;
}

const STEPS: Readonly<Record<Direction, string>> = {
  undo: 'What was replaced is back.',
  redo: 'The change is made again.',
};

const replacedBy = (what: string): Notice => ({
  text: `${what} has replaced your work. Undo brings it back.`,
});

export async function starting(): Promise<Start> {
  const saved = await restored();
  const replacements = new Replacements(saved.steps);
  const link = await takeLink();
  const state = link.state ?? { ...saved.state, view: viewInHistory() ?? saved.state.view };
  putInHistory(state.view);
  const hasReplaced =
    link.state && replacements.isUsersWork(saved.state) && replacements.record(state, saved.state);
  const text = [link.problem, saved.problem].filter(Boolean).join(' ');
  const notice = text
    ? { text, isProblem: true }
    : hasReplaced
      ? replacedBy('The link')
      : undefined;
  return { state, notice, replacements };
}

export function usePageState({ replacements, ...start }: Start): Page {
  const [state, setState] = useState(start.state);
  const [notice, notify] = useState(start.notice);
  const latest = useRef(state);
  const change: Page['change'] = (changes) => {
    setState((latest.current = { ...latest.current, ...changes }));
    if (changes.view) putInHistory(changes.view);
  };
  const swap = (changes: Partial<State>, what: string): void => {
    notify(replacements.record(changes, latest.current) ? replacedBy(what) : undefined);
    change(changes);
  };
  const replace: Page['replace'] = (changes, text) => {
    replacements.record(changes, latest.current);
    change(changes);
    notify({ text });
  };
  const offer: Page['offer'] = (example) => {
    replacements.offer(example);
    swap(example, 'The example');
  };
  const step: Page['step'] = (direction) => {
    const changes = replacements.step(direction, latest.current);
    if (changes === undefined) return;
    change(changes);
    notify({ text: STEPS[direction] });
  };
  useEffect(() => {
    keepInStorage(() => ({ state: latest.current, steps: replacements.steps }));
    const follow = async (): Promise<void> => {
      const link = await takeLink();
      if (link.state) swap(link.state, 'The link');
      else putInHistory(latest.current.view);
      if (link.problem) notify({ text: link.problem, isProblem: true });
    };
    addEventListener('hashchange', () => void follow());
    addEventListener('popstate', () => {
      const view = viewInHistory();
      if (view) change({ view });
    });
  }, []);
  const canStep: Page['canStep'] = (direction) => replacements.can(direction);
  return { state, notice, change, replace, offer, canStep, step, notify };
}
