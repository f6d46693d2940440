import type { JSX } from 'preact';
import type { Page } from '../client/use-page-state.js';
import type { TextField as Name } from '../state/state.js';
import { Prose } from '../editors/prose.js';

interface Props {
  readonly page: Page;
  readonly name: Name;
  readonly label: string;
  readonly sample: string;
  readonly problem?: string;
}

export function TextField({
  page: { state, change },
  name,
  label,
  sample,
  problem,
}: Props): JSX.Element {
  return (
    <div class="field">
      <label for={name}>{label}</label>
      <textarea
        id={name}
        rows={Math.min(10, state[name].split('\n').length + 1)}
        spellcheck={false}
        autocapitalize="off"
        placeholder={sample}
        aria-invalid={problem !== undefined}
        aria-describedby={`${name}-problem`}
        value={state[name]}
        onInput={({ currentTarget }) => change({ [name]: currentTarget.value })}
      />
      <p id={`${name}-problem`} class="error">
        <Prose text={problem ?? ''} />
      </p>
    </div>
  );
}
