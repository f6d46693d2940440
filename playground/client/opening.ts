/** Puts files into the page's state. */
import { useEffect, useRef } from 'preact/hooks';
import { capitalized } from '../../compiler/exports/for-tools.js';
import { kindOf } from '../state/file-kinds.js';
import { FILE_BREAK } from '../state/file-texts.js';
import { TEXTS, type State } from '../state/state.js';
import { namesOf, opened, type OpenedFile } from './files.js';
import { ruleWorkIn } from './rule-files.js';
import type { Page } from './use-page-state.js';

export type Destination = 'messages' | 'ruleMessages' | 'rules' | 'olderRules';

/** `choose` sees what the files hold. */
export async function openFiles(
  page: Page,
  given: readonly File[],
  choose: (files: readonly OpenedFile[]) => Destination,
): Promise<void> {
  if (given.length === 0) return;
  try {
    const files = await opened(given);
    const into = choose(files);
    const damaged = files.filter(({ isDamaged }) => isDamaged);
    const damage = `${namesOf(damaged)}: the gzip data is damaged or cut short.`;
    const isUsable =
      (into === 'messages' || into === 'ruleMessages') && files.some(({ text }) => text);
    if (damaged.length > 0 && !isUsable) throw new Error(damage);
    const changes = changesFor(files, into, page.state);
    const subject = capitalized(TEXTS[into]);
    page.replace(
      changes,
      `${subject} ${into in changes ? 'are now those of' : 'now have'} ${namesOf(files)}.`,
    );
    if (damaged.length > 0)
      page.notify({ text: `${damage} The messages are what could be read.`, isProblem: true });
  } catch (error) {
    page.notify({ text: (error as Error).message, isProblem: true });
  }
}

function changesFor(files: readonly OpenedFile[], into: Destination, state: State): Partial<State> {
  if (into === 'rules' || into === 'olderRules')
    return { ...ruleWorkIn(files, into, state), view: 'rules' };
  const text = files.map((file) => file.text).join(`\n${FILE_BREAK}\n`);
  return into === 'messages'
    ? { messages: text, chosen: 0 }
    : { ruleMessages: text, ruleTab: 'deliveries' };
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
      const named = (event.target as Element)
        .closest('[data-takes]')
        ?.getAttribute('data-takes') as Destination | undefined;
      const { state } = latest.current;
      void openFiles(latest.current, [...event.dataTransfer.files], (files) =>
        destinationOf(files, named, state),
      );
    };
    for (const type of ['dragover', 'drop'] as const)
      addEventListener(type, take, { capture: true });
  }, []);
}

/** The place of the drop decides only what the files leave open. */
function destinationOf(
  files: readonly OpenedFile[],
  named: Destination | undefined,
  { view, ruleTab }: State,
): Destination {
  const kinds = files.flatMap(({ name, text }) => kindOf(name, text) ?? []);
  const forMessages = view === 'tester' ? 'messages' : 'ruleMessages';
  if (kinds.some((kind) => kind !== 'messages')) return named === 'olderRules' ? named : 'rules';
  if (kinds.length > 0 || view === 'tester') return forMessages;
  return named ?? (ruleTab === 'deliveries' ? forMessages : 'rules');
}
