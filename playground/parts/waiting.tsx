import type { JSX } from 'preact';
import { Trouble } from './problems.js';

export const NEEDS_RULES = 'there are rules with no errors';

interface Props {
  readonly error?: string;
  readonly isStale: boolean;
  readonly needs?: string;
}

/** What a view shows in place of an answer that needs a valid filter, or valid rules. */
export function Waiting({
  error,
  isStale,
  needs = 'the filter and its options have no errors',
}: Props): JSX.Element {
  if (error !== undefined) return <Trouble text={error} />;
  return <p class="quiet">{isStale ? 'Working…' : `This appears once ${needs}.`}</p>;
}
