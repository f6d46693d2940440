import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { namesOf, textOfFiles } from '../client/files.js';
import type { Page } from '../client/use-page-state.js';

/** A button that puts files into a text of the state. While it is shown, so does a drop anywhere on the page. */
export function FileOpener({
  page,
  into,
}: {
  page: Page;
  into: 'messages' | 'rules';
}): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const open = (list: FileList | null | undefined): void => {
    const files = [...(list ?? [])];
    if (files.length === 0) return;
    const told = `The ${into} are now those of ${namesOf(files)}.`;
    textOfFiles(files).then(
      (text) => page.replace({ [into]: text }, told),
      ({ message }: Error) => page.notify({ text: message, isProblem: true }),
    );
  };
  useEffect(() => {
    const take = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      // Or the browser would show the file, or an editor would paste it.
      event.preventDefault();
      event.stopPropagation();
      if (event.type === 'drop') open(event.dataTransfer.files);
    };
    const leaving = new AbortController();
    for (const type of ['dragover', 'drop'] as const)
      addEventListener(type, take, { capture: true, signal: leaving.signal });
    return () => leaving.abort();
  }, []);
  return (
    <>
      <button onClick={() => input.current?.click()}>Open a file…</button>
      <input
        ref={input}
        type="file"
        hidden
        multiple={into === 'messages'}
        onChange={({ currentTarget }) => {
          open(currentTarget.files);
          currentTarget.value = '';
        }}
      />
    </>
  );
}
