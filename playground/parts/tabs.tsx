import type { ComponentChildren, JSX } from 'preact';

interface Props<Key extends string> {
  /** Ties the tabs to their panel. */
  readonly id: string;
  readonly label: string;
  readonly tabs: Readonly<Record<Key, string>>;
  readonly value: Key;
  readonly onChange: (key: Key) => void;
}

/** One stop for the Tab key. The arrows, Home and End move within it. */
export function Tabs<Key extends string>(props: Props<Key>): JSX.Element {
  const { id, label, tabs, value, onChange } = props;
  const keys = Object.keys(tabs) as Key[];
  const onKeyDown = (event: KeyboardEvent): void => {
    const at = keys.indexOf(value);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    const key = keys.at(to % keys.length) as Key;
    onChange(key);
    document.getElementById(`${id}-${key}`)?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {keys.map((key) => (
        <button
          role="tab"
          id={`${id}-${key}`}
          aria-controls={id}
          aria-selected={key === value}
          tabIndex={key === value ? 0 : -1}
          onClick={() => onChange(key)}
        >
          {tabs[key]}
        </button>
      ))}
    </div>
  );
}

export function TabPanel(props: {
  id: string;
  value: string;
  class: string;
  children: ComponentChildren;
}): JSX.Element {
  const { id, value, children } = props;
  return (
    <div role="tabpanel" id={id} aria-labelledby={`${id}-${value}`} class={props.class}>
      {children}
    </div>
  );
}
