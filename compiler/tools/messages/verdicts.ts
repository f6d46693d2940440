/** What the rules of a file make of one message. The commands and the playground count by it. */
import { Failure, MALFORMED_MESSAGE, type Outcome } from '../../../runtime/index.js';
import type { Analysis } from '../../analyse.js';
import { BACKENDS } from '../../back/backends.js';
import type { MessageLayout } from '../../back/layouts/objects/message-layout.js';
import { entryPointOf } from '../../compile.js';

export interface Judge {
  /** It sees only the messages that were read for this one. */
  readonly layout: MessageLayout;
  readonly outcomeOf: (message: unknown) => Outcome;
}

export interface Verdicts<Rule> {
  readonly matching: readonly Rule[];
  readonly failing: readonly Rule[];
  /** Whether a rule has found that the record is no JSON. */
  readonly isDamaged: boolean;
}

export function judgeOf(analysis: Analysis): Judge {
  const outcomeOf = entryPointOf(analysis, BACKENDS.auto, 'outcome');
  return { layout: analysis.scope.layout, outcomeOf };
}

export function isDamage(outcome: Outcome, layout: MessageLayout): boolean {
  return outcome === MALFORMED_MESSAGE && layout.isJsonText === true;
}

export function verdictsOn<Rule extends Judge>(
  { message, layout }: { readonly message?: unknown; readonly layout: MessageLayout },
  rules: readonly Rule[],
  stopsAtMatch = false,
): Verdicts<Rule> {
  const matching: Rule[] = [];
  const failing: Rule[] = [];
  let isDamaged = false;
  for (const rule of rules) {
    if (rule.layout !== layout) continue;
    const outcome = rule.outcomeOf(message);
    if (outcome === true) {
      matching.push(rule);
      if (stopsAtMatch) break;
    } else if (isDamage(outcome, layout)) {
      isDamaged = true;
    } else if (outcome instanceof Failure) {
      failing.push(rule);
    }
  }
  return { matching, failing, isDamaged };
}
