/** Puts files into the page's state. */
import { useEffect, useRef } from 'preact/hooks';
import { FILE_BREAK } from '../state/file-texts.js';
import { TEXTS, type State } from '../state/state.js';
import { namesOf, opened, type OpenedFile } from './files.js';
import { ruleWorkIn } from './rule-files.js';
import type { Page } from './use-page-state.js';

export type Destination = 'messages' | 'ruleMessages' | 'rules' | 'olderRules';

export async function openFiles(
  page: Page,
  files: readonly File[],
  into: Destination,
): Promise<void> {
  if (files.length === 0) return;
  try {
    const changes = changesFor(await opened(files), into, page.state);
    const text =
      into in changes
        ? `${TEXTS[into].replace('the', 'The')} are now those of`
        : 'The rules now have';
    page.replace(changes, `${text} ${namesOf(files)}.`);
  } catch (error) {
    page.notify({ text: (error as Error).message, isProblem: true });
  }
}

function changesFor(files: readonly OpenedFile[], into: Destination, state: State): Partial<State> {
  if (into === 'rules' || into === 'olderRules')
    return { ...ruleWorkIn(files, into, state), view: 'rules' };
  const text = files.map((file) => file.text).join(`\n${FILE_BREAK}\n`);
  return into === 'messages' ? { messages: text, chosen: 0 } : { ruleMessages: text };
}

/** Takes a drop anywhere on the page. An element can name its destination in `data-takes`. */
export function useDrops(page: Page): void {
  const latest = useRef(page);
  latest.current = page;
  useEffect(() => {
    const take = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      // Or the browser would show the file, or an editor would paste it.
      event.preventDefault();
      event.stopPropagation();
      if (event.type !== 'drop') return;
      const files = [...event.dataTransfer.files];
      const named = (event.target as Element).closest('[data-takes]')?.getAttribute('data-takes');
      void openFiles(
        latest.current,
        files,
        destinationOf(files, named as Destination | undefined, latest.current.state),
      );
    };
    for (const type of ['dragover', 'drop'] as const)
      addEventListener(type, take, { capture: true });
  }, []);
}

function destinationOf(
  files: readonly File[],
  named: Destination | undefined,
  { view }: State,
): Destination {
  if (named === 'olderRules') return named;
  // No messages are kept in such files.
  if (files.some(({ name }) => /\.(ya?ml|tf|bicep)$/i.test(name))) return 'rules';
  return named ?? (view === 'tester' ? 'messages' : 'rules');
}
