/** The page's state, from a link or from the tab's storage, and the notices about where it came from. */
import { useEffect, useRef, useState } from 'preact/hooks';
import { OPENING } from '../state/examples.js';
import { unpack } from '../state/packing.js';
import type { State } from '../state/state.js';
import { type Direction, Replacements } from './replacements.js';
import { keepInStorage, restored } from './storage.js';

export interface Notice {
  readonly text: string;
  /** Any other is about a replacement. */
  readonly isProblem?: boolean;
}

export interface Page {
  readonly state: State;
  readonly notice: Notice | undefined;
  readonly change: (changes: Partial<State>) => void;
  /** For a change that takes away what was typed, and so can be undone. */
  readonly replace: (changes: Partial<State>, text: string) => void;
  readonly canStep: (direction: Direction) => boolean;
  readonly step: (direction: Direction) => void;
  readonly notify: (notice: Notice | undefined) => void;
}

export interface Start {
  readonly state: State;
  readonly notice?: Notice;
  readonly replacements: Replacements;
}

const LINK_IS_OPEN = 'The link is open.';

const STEPS: Readonly<Record<Direction, string>> = {
  undo: 'What was replaced is back.',
  redo: 'The change is made again.',
};

export async function starting(): Promise<Start> {
  const replacements = new Replacements();
  const saved = await restored();
  const link = await openLink();
  if (link.state === undefined) {
    const text = link.problem ?? saved.problem;
    return {
      state: saved.state,
      notice: text ? { text, isProblem: true } : undefined,
      replacements,
    };
  }
  if (saved.state === OPENING) return { state: link.state, replacements };
  replacements.record(link.state, saved.state);
  return { state: link.state, notice: { text: LINK_IS_OPEN }, replacements };
}

/** Takes the link out of the address, or a reload would undo every edit since. */
async function openLink(): Promise<{ state?: State; problem?: string }> {
  if (location.hash.length <= 1) return {};
  try {
    const state = await unpack(location.hash.slice(1));
    history.replaceState(null, '', location.pathname + location.search);
    return { state };
  } catch (error) {
    return { problem: `This link ${(error as Error).message}` };
  }
}

export function usePageState({ replacements, ...start }: Start): Page {
  const [state, setState] = useState(start.state);
  const [notice, notify] = useState(start.notice);
  const latest = useRef(state);
  const change: Page['change'] = (changes) =>
    setState((latest.current = { ...latest.current, ...changes }));
  const replace: Page['replace'] = (changes, text) => {
    replacements.record(changes, latest.current);
    change(changes);
    notify({ text });
  };
  const step: Page['step'] = (direction) => {
    const changes = replacements.step(direction, latest.current);
    if (changes === undefined) return;
    change(changes);
    notify({ text: STEPS[direction] });
  };
  useEffect(() => {
    keepInStorage(() => latest.current);
    const follow = async (): Promise<void> => {
      const link = await openLink();
      if (link.state) replace(link.state, LINK_IS_OPEN);
      if (link.problem) notify({ text: link.problem, isProblem: true });
    };
    addEventListener('hashchange', () => void follow());
  }, []);
  const canStep: Page['canStep'] = (direction) => replacements.can(direction);
  return { state, notice, change, replace, canStep, step, notify };
}
