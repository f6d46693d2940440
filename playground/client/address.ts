/** The browser's address and history: a link comes in by the one, and views are kept in the other. */
import { unpack } from '../state/packing.js';
import { VIEWS, type State } from '../state/state.js';

/** Takes it out of the address, or each reload would undo every edit since, or repeat its error. */
export async function takeLink(): Promise<{ state?: State; problem?: string }> {
  const packed = location.hash.slice(1);
  if (packed === '') return {};
  const link = await unpack(packed).catch(({ message }: Error) => ({
    problem: `This link ${message}`,
  }));
  history.replaceState(null, '', location.pathname + location.search);
  return link;
}

export function viewInHistory(): State['view'] | undefined {
  return Object.keys(VIEWS).find((view): view is State['view'] => view === history.state);
}

/** Another view is a new entry, so that Back returns to this one. */
export function putInHistory(view: State['view']): void {
  const marked = viewInHistory();
  if (marked === undefined) history.replaceState(view, '');
  else if (marked !== view) history.pushState(view, '');
}
