import type { ComponentChildren, JSX } from 'preact';
import type { Verdict } from '../state/verdicts.js';

/** A sign and a word, so that colour alone never tells a result. */
export function Badge(props: { kind: Verdict; children: ComponentChildren }): JSX.Element {
  return (
    <span class={`badge ${props.kind}`}>
      <span class={`sign ${props.kind}`} aria-hidden="true" />
      {props.children}
    </span>
  );
}
