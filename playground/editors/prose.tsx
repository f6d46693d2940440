import type { JSX } from 'preact';

/** A string in quotes is matched only to be passed over, as it may hold backticks of its own. */
const CODE = /((?<=\s)'(?:[^']|'')*'|`[^`]+`)/;

/** A sentence of the compiler's, whose `names` are set as code. */
export function Prose({ text }: { text: string }): JSX.Element {
  const parts = text.split(CODE);
  return (
    <>
      {parts.map((part, at) =>
        at % 2 === 1 && part.startsWith('`') ? <code>{part.slice(1, -1)}</code> : part,
      )}
    </>
  );
}
