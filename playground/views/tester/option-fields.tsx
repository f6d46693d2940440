import type { JSX } from 'preact';
import type { Page } from '../../client/use-page-state.js';
import { Prose } from '../../parts/prose.js';
import type { OptionField } from '../../state/state.js';
import type { OptionProblems } from '../../worker/options.js';

const FIELDS: readonly { name: OptionField; label: string; sample: string }[] = [
  { name: 'params', label: 'Parameters', sample: '{ "color": "red", "sizes": [1, 2] }' },
  {
    name: 'schema',
    label: 'Schema',
    sample: '{ "color": "string", "weight": "number?" }, or JSON Schema',
  },
  { name: 'more', label: 'Other options', sample: '{ "coerce": { "weight": "number" } }' },
];

export function OptionFields(props: { page: Page; problems: OptionProblems }): JSX.Element {
  const { page, problems } = props;
  const { state, change } = page;
  return (
    <details class="options">
      <summary>
        Parameters and schema
        {FIELDS.filter(({ name }) => state[name].trim() !== '').map(({ name, label }) => (
          <span class={problems[name] ? 'tag error' : 'tag'}>
            {label}: {problems[name] ? 'error' : 'set'}
          </span>
        ))}
      </summary>
      {FIELDS.map(({ name, label, sample }) => (
        <div class="field">
          <label for={name}>{label}</label>
          <textarea
            id={name}
            rows={Math.min(10, state[name].split('\n').length + 1)}
            spellcheck={false}
            autocapitalize="off"
            placeholder={sample}
            aria-invalid={problems[name] !== undefined}
            aria-describedby={`${name}-problem`}
            value={state[name]}
            onInput={({ currentTarget }) => change({ [name]: currentTarget.value })}
          />
          <p id={`${name}-problem`} class="error">
            <Prose text={problems[name] ?? ''} />
          </p>
        </div>
      ))}
    </details>
  );
}
