import type { JSX } from 'preact';

interface Props<Key extends string> {
  readonly label: string;
  readonly choices: Readonly<Partial<Record<Key, string>>>;
  readonly value: Key;
  readonly isDisabled?: boolean;
  readonly onChange: (key: Key) => void;
}

export function Choice<Key extends string>(props: Props<Key>): JSX.Element {
  const { label, choices, value, isDisabled, onChange } = props;
  return (
    <label class="choice">
      <span>{label}</span>
      <select
        value={value}
        disabled={isDisabled}
        onChange={({ currentTarget }) => onChange(currentTarget.value as Key)}
      >
        {Object.entries<string | undefined>(choices).map(([key, name]) => (
          <option value={key}>{name}</option>
        ))}
      </select>
    </label>
  );
}
