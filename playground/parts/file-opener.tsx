import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { openFiles, type Destination } from '../client/opening.js';
import type { Page } from '../client/use-page-state.js';

interface Props {
  readonly page: Page;
  readonly into: Destination;
  readonly label?: string;
}

export function FileOpener({ page, into, label = 'Open a file…' }: Props): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button onClick={() => input.current?.click()}>{label}</button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        onChange={({ currentTarget }) => {
          void openFiles(page, [...(currentTarget.files ?? [])], () => into);
          currentTarget.value = '';
        }}
      />
    </>
  );
}
