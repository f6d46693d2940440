import type { JSX } from 'preact';
import { Trouble } from '../../parts/problems.js';

/** What a view shows in place of an answer that needs a valid filter. */
export function Waiting({ error, isStale }: { error?: string; isStale: boolean }): JSX.Element {
  if (error !== undefined) return <Trouble text={error} />;
  return (
    <p class="quiet">
      {isStale ? 'Working…' : 'This appears once the filter and its options have no errors.'}
    </p>
  );
}
