/** Keeps the page's state over a reload, in the tab's storage. */
import { OPENING } from '../state/examples.js';
import { pack, unpack, UnpackError } from '../state/packing.js';
import type { State } from '../state/state.js';

const [STATE_KEY, LOSS_KEY] = ['filtc-playground', 'filtc-playground-lost-messages'];

/** The problem is a sentence on what is missing from the state. */
export async function restored(): Promise<{ state: State; problem?: string }> {
  try {
    const packed = sessionStorage.getItem(STATE_KEY);
    const state = packed === null ? OPENING : await unpack(packed);
    if (sessionStorage.getItem(LOSS_KEY) === null) return { state };
    return {
      state,
      problem: 'The messages were too large to keep. The rest of your work is here.',
    };
  } catch (error) {
    // A browser may forbid storage.
    if (!(error instanceof UnpackError)) return { state: OPENING };
    return { state: OPENING, problem: `The work saved in this tab ${error.message}` };
  }
}

/** Only as the page is left or hidden: many messages take too long to pack at each key. */
export function keepInStorage(current: () => State): void {
  let [tried, isKept] = [OPENING, true];
  const save = (event: Event): void => {
    const state = current();
    if (state !== tried) {
      isKept = stored(state, false);
      if (!isKept) stored({ ...state, messages: '' }, true);
      tried = state;
    }
    // The browser is to ask before it leaves.
    if (!isKept) event.preventDefault();
  };
  addEventListener('beforeunload', save);
  document.addEventListener('visibilitychange', save);
}

/** False if it does not fit. */
function stored(state: State, lacksMessages: boolean): boolean {
  try {
    sessionStorage.setItem(STATE_KEY, pack(state));
    if (lacksMessages) sessionStorage.setItem(LOSS_KEY, '');
    else sessionStorage.removeItem(LOSS_KEY);
    return true;
  } catch {
    return false;
  }
}
