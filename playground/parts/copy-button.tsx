import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';

interface Props {
  /** Undefined until it is ready. */
  readonly text: string | undefined;
  readonly children: ComponentChildren;
}

export function CopyButton({ text, children }: Props): JSX.Element {
  const [outcome, setOutcome] = useState('');
  useEffect(() => setOutcome(''), [text]);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text as string);
      setOutcome('Copied.');
    } catch {
      setOutcome('The browser did not allow it. Select the text, and copy it.');
    }
  };
  return (
    <>
      <button class="primary" disabled={text === undefined} onClick={() => void copy()}>
        {children}
      </button>
      <span role="status" class="quiet">
        {outcome}
      </span>
    </>
  );
}
