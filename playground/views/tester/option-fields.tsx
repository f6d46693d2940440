import type { JSX } from 'preact';
import type { Page } from '../../client/use-page-state.js';
import { TextField } from '../../parts/text-field.js';
import type { OptionField } from '../../state/state.js';
import type { OptionProblems } from '../../worker/trial/options.js';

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
  const { state } = page;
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
      {FIELDS.map((field) => (
        <TextField page={page} {...field} problem={problems[field.name]} />
      ))}
    </details>
  );
}
