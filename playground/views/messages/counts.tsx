import type { JSX } from 'preact';
import { Badge } from '../../parts/badge.js';
import { grouped } from '../../parts/numbers.js';
import { type Verdict, VERDICTS } from '../../state/verdicts.js';
import type { Marks } from '../../worker/trial/listing.js';

interface Props {
  readonly counts: Marks['counts'] | undefined;
  readonly only: unknown;
  readonly onOnly: (only: Verdict | undefined) => void;
}

export function Counts({ counts = {}, only, onOnly }: Props): JSX.Element {
  const present = (Object.keys(VERDICTS) as Verdict[]).filter((verdict) => verdict in counts);
  return (
    <div class="controls counts">
      {present.map((verdict) => (
        <button
          key={verdict}
          class="chip"
          title="List only these"
          aria-pressed={verdict === only}
          onClick={() => onOnly(verdict === only ? undefined : verdict)}
        >
          <Badge kind={verdict}>
            {VERDICTS[verdict]} {grouped(counts[verdict] ?? 0)}
          </Badge>
        </button>
      ))}
    </div>
  );
}
