/** Keeps the page's work over a reload, in the tab's storage. */
import { capitalized } from '../../compiler/exports/for-tools.js';
import { OPENING } from '../state/examples.js';
import { pack, unpack, UnpackError } from '../state/packing.js';
import { TEXTS, textsIn, type State } from '../state/state.js';
import { sizeOf, type Step, type Steps } from './replacements.js';

const KEY = 'filtc-playground';

/** In characters. Longer texts in the steps to undo would crowd out the work itself, and hold up a page that is closing. */
const LONGEST_IN_STEP = 1e6;

export interface Work {
  readonly state: State;
  readonly steps?: Steps;
}

interface Stored extends State {
  readonly steps?: Steps;
  /** The names of the parts that did not fit. */
  readonly lost?: readonly string[];
}

/** The problem is a sentence on what is missing. */
export async function restored(): Promise<Work & { problem?: string }> {
  try {
    const packed = sessionStorage.getItem(KEY);
    if (packed === null) return { state: OPENING };
    const { state, rest } = await unpack(packed);
    const { steps, lost = [] } = rest as Stored;
    return { state, steps, problem: lost.length > 0 ? lossOf(lost) : undefined };
  } catch (error) {
    // A browser may forbid storage.
    if (!(error instanceof UnpackError)) return { state: OPENING };
    return { state: OPENING, problem: `The work saved in this tab ${error.message}` };
  }
}

function lossOf(parts: readonly string[]): string {
  const subject = capitalized(new Intl.ListFormat('en').format(parts));
  return `${subject} ${/ (filter|schema)$/.test(subject) && parts.length === 1 ? 'was' : 'were'} too large to keep. The rest of your work is here.`;
}

/** Only as the page is left or hidden: many messages take too long to pack at each key. */
export function keepInStorage(current: () => Required<Work>): void {
  let [tried, isWhole] = [OPENING, true];
  const save = (event: Event): void => {
    const work = current();
    if (work.state !== tried) [tried, isWhole] = [work.state, store(work)];
    // The browser is to ask before it leaves.
    if (!isWhole) event.preventDefault();
  };
  addEventListener('beforeunload', save);
  document.addEventListener('visibilitychange', save);
}

/** Leaves out the largest parts until the rest fits. False if it had to. */
function store({ state, steps }: Required<Work>): boolean {
  const [undo = [], redo = []] = [steps.undo, steps.redo].map((all) => all.map(withoutLongTexts));
  const parts = [
    ...textsIn(state).map(([field, { length }]) => ({
      name: TEXTS[field],
      size: length,
      blank: { [field]: '' },
    })),
    {
      name: 'the steps to undo',
      size: [...undo, ...redo].reduce((sum, step) => sum + sizeOf(step), 0),
      blank: { steps: undefined },
    },
  ].sort((a, b) => b.size - a.size);
  const isCut = [...steps.undo, ...steps.redo].some(({ values }) =>
    textsIn(values).some(([, text]) => isLong(text)),
  );
  let stored: Stored = {
    ...state,
    steps: { undo, redo },
    lost: isCut ? ['the longest texts behind Undo'] : undefined,
  };
  for (const { name, blank } of parts) {
    if (fits(stored)) return stored.lost === undefined;
    stored = { ...stored, ...blank, lost: [...(stored.lost ?? []), name] };
  }
  return false;
}

function isLong(value: unknown): boolean {
  return typeof value === 'string' && value.length > LONGEST_IN_STEP;
}

function withoutLongTexts(step: Step): Step {
  return {
    ...step,
    values: Object.fromEntries(Object.entries(step.values).filter(([, value]) => !isLong(value))),
  };
}

function fits(stored: Stored): boolean {
  try {
    // Older work must not come back in its place.
    sessionStorage.removeItem(KEY);
    sessionStorage.setItem(KEY, pack(stored));
    return true;
  } catch {
    return false;
  }
}
