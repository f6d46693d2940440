/** The page's state, from a link or from the tab's storage, and the notices about where it came from. */
import { useEffect, useRef, useState } from 'preact/hooks';
import { OPENING } from '../state/examples.js';
import { pack, unpack, UnpackError } from '../state/packing.js';
import type { State } from '../state/state.js';

export interface Notice {
  readonly text: string;
  readonly isProblem?: boolean;
  /** What was replaced. */
  readonly undo?: Partial<State>;
}

export interface Page {
  readonly state: State;
  readonly notice: Notice | undefined;
  readonly change: (changes: Partial<State>) => void;
  /** For a change that takes away what was typed, and so can be undone. */
  readonly replace: (changes: Partial<State>, text: string) => void;
  readonly notify: (notice: Notice | undefined) => void;
}

export interface Start {
  readonly state: State;
  readonly notice?: Notice;
}

const STORAGE_KEY = 'filtc-playground';

export async function starting(): Promise<Start> {
  const saved = await restored();
  return { ...saved, ...(await openLink(saved.state === OPENING ? undefined : saved.state)) };
}

async function restored(): Promise<Start> {
  try {
    const packed = sessionStorage.getItem(STORAGE_KEY);
    return { state: packed === null ? OPENING : await unpack(packed) };
  } catch (error) {
    // A browser may forbid storage.
    if (!(error instanceof UnpackError)) return { state: OPENING };
    const text = `The work saved in this tab ${error.message}`;
    return { state: OPENING, notice: { text, isProblem: true } };
  }
}

/** Takes the link out of the address, or a reload would undo every edit since. */
async function openLink(before: State | undefined): Promise<Partial<Start> | undefined> {
  if (location.hash.length <= 1) return undefined;
  try {
    const state = await unpack(location.hash.slice(1));
    history.replaceState(null, '', location.pathname + location.search);
    return { state, notice: before && { text: 'The link is open.', undo: before } };
  } catch (error) {
    return { notice: { text: `This link ${(error as Error).message}`, isProblem: true } };
  }
}

export function usePageState(start: Start): Page {
  const [state, setState] = useState(start.state);
  const [notice, notify] = useState(start.notice);
  const latest = useRef(state);
  const change: Page['change'] = (changes) =>
    setState((latest.current = { ...latest.current, ...changes }));
  const replace: Page['replace'] = (changes, text) => {
    const names = Object.keys(changes) as (keyof State)[];
    notify({ text, undo: Object.fromEntries(names.map((name) => [name, latest.current[name]])) });
    change(changes);
  };
  useEffect(() => {
    keepInStorage(() => latest.current);
    const follow = async (): Promise<void> => {
      const opened = await openLink(latest.current);
      if (opened?.state) change(opened.state);
      if (opened) notify(opened.notice);
    };
    addEventListener('hashchange', () => void follow());
  }, []);
  return { state, notice, change, replace, notify };
}

/** Only as the page is left or hidden: many messages take too long to pack at each key. */
function keepInStorage(current: () => State): void {
  let saved = OPENING;
  const save = (event: Event): void => {
    const state = current();
    try {
      if (state !== saved) sessionStorage.setItem(STORAGE_KEY, pack(state));
      saved = state;
    } catch {
      // It does not fit, so the browser is to ask before it leaves.
      event.preventDefault();
    }
  };
  addEventListener('beforeunload', save);
  document.addEventListener('visibilitychange', save);
}
