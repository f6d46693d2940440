import type { JSX } from 'preact';
import { Badge } from '../../parts/badge.js';
import { grouped } from '../../parts/numbers.js';
import { Prose } from '../../editors/prose.js';
import { CLAUSE_RESULTS } from '../../state/verdicts.js';
import type { Account } from '../../worker/trial/account.js';

const [MOST_STEPS, DEEPEST_INDENT] = [200, 8];

export function Why({ account }: { account: Account | undefined }): JSX.Element {
  if (account === undefined) return <p class="quiet">There is no message to explain.</p>;
  const { line, column, sentence, steps, verdict } = account;
  return (
    <>
      <p class="sentence" aria-live="polite">
        <strong>
          Line {line}
          {column && `, column ${column}`}.
        </strong>{' '}
        <Prose text={sentence} />
      </p>
      {steps.length > 0 && (
        <ol class="steps" aria-label="The filter's clauses">
          {steps.slice(0, MOST_STEPS).map(({ text, result, depth, reason }) => (
            <li aria-level={depth + 1} style={{ '--depth': Math.min(depth, DEEPEST_INDENT) }}>
              <Badge kind={result}>{CLAUSE_RESULTS[result]}</Badge>
              <div>
                <code class={reason === undefined ? 'tok-keyword' : undefined}>{text}</code>{' '}
                <span class="quiet">
                  <Prose text={reason ?? ''} />
                </span>
              </div>
            </li>
          ))}
          {steps.length > MOST_STEPS && <li>And {grouped(steps.length - MOST_STEPS)} more.</li>}
        </ol>
      )}
      {verdict === 'unknown' && (
        <p class="quiet">
          Unknown is neither true nor false, and <code>NOT</code> leaves it unknown. To take
          messages that lack a field, add <code>OR field IS NULL</code>.
        </p>
      )}
    </>
  );
}
