import type { JSX } from 'preact';
import type { Page } from '../client/use-page-state.js';
import type { State } from '../state/state.js';

interface Props {
  readonly page: Page;
  readonly examples: Readonly<Record<string, Partial<State>>>;
}

export function Examples({ page: { state, offer }, examples }: Props): JSX.Element {
  const isShown = (example: Partial<State>): boolean =>
    Object.entries(example).every(([name, value]) => state[name as keyof State] === value);
  return (
    <div class="examples" role="group" aria-labelledby="examples">
      <span id="examples" class="quiet">
        Examples
      </span>
      {Object.entries(examples).map(([name, example]) => (
        <button
          class="chip"
          aria-pressed={isShown(example)}
          onClick={() => offer({ ...example, chosen: 0 })}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
