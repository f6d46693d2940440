import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';

interface Props {
  readonly title: string;
  /** They stand beside the title. */
  readonly controls?: ComponentChildren;
  /** Whether a worker has yet to catch up with what was typed. */
  readonly isBusy?: boolean;
  readonly children: ComponentChildren;
}

export function Panel({ title, controls, isBusy, children }: Props): JSX.Element {
  const id = useId();
  return (
    <section class="panel" aria-labelledby={id} aria-busy={isBusy}>
      <div class="panel-head">
        <h2 id={id}>{title}</h2>
        {controls}
      </div>
      {children}
    </section>
  );
}
