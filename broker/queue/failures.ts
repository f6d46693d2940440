import { excerpt } from '../../compiler/diagnostics/quote.js';
import type { Failure } from '../../runtime/index.js';
import { withAnnotations } from '../edit-message.js';
import type { Selector } from '../selector.js';

/** What becomes of a message that a filter cannot be applied to, beyond not matching. */
export interface FailurePolicy {
  readonly action: 'copy' | 'move';
  readonly to: { publish(bytes: Uint8Array): Promise<void> };
}

export interface FailedEvaluation {
  readonly selector: Selector;
  readonly failure: Failure;
}

export function annotated(bytes: Uint8Array, { selector, failure }: FailedEvaluation): Uint8Array {
  return withAnnotations(bytes, {
    'x-opt-failure-code': failure.code,
    'x-opt-failure-reason': selector.reasonFor(bytes),
    'x-opt-failure-filter': String(selector).slice(0, 1024),
  });
}

const QUIET_MILLISECONDS = 10_000;

/** Senders can cause failures at will, so the log gets one line now and then, and none of their text. */
export class FailureLog {
  count = 0;
  private quietUntil = 0;

  constructor(private readonly log: ((line: string) => void) | undefined) {}

  note({ selector, failure }: FailedEvaluation): void {
    this.count++;
    if (this.log === undefined || Date.now() < this.quietUntil) return;
    this.quietUntil = Date.now() + QUIET_MILLISECONDS;
    this.log(
      `${failure.code} in the filter ${excerpt(String(selector))} (failures so far: ${this.count})`,
    );
  }
}
