/** Notices messages of another layout, which would otherwise just not match. */
import {
  MisplacedProperties,
  expectationOf,
  layoutClash,
  type Analysis,
  type LayoutName,
  type Misfit,
} from '../../../compiler/exports/for-tools.js';
import type { Entry } from './entries.js';

export interface LayoutAdvice {
  readonly problem: string;
  /** The one that would fit, if it is known. */
  readonly layout: LayoutName | undefined;
}

export const FOR_ENCODED: LayoutAdvice = {
  problem: 'Only the layout wire reads encoded AMQP messages.',
  layout: 'wire',
};

/** Takes the filters as they are on records. */
export function layoutAdviceFor(
  filters: readonly Analysis[],
  entries: readonly Entry[],
): LayoutAdvice | undefined {
  const expectation = expectationOf(filters);
  if (filters.length === 0 || expectation.layouts.length > 1) return undefined;
  const misplaced = new MisplacedProperties(expectation);
  let clash: (Misfit & { line: number }) | undefined;
  for (const { object, message, line } of entries) {
    if (object === undefined) continue;
    const read = typeof message === 'string' ? message : (message as typeof object);
    if (expectation.hasProperty(read)) return undefined;
    const found = clash ?? layoutClash(object, expectation);
    clash ??= found && { ...found, line };
    misplaced.note(read, line);
  }
  const misfit = clash ?? misplaced.finding;
  return (
    misfit && {
      problem: `Line ${misfit.line}: ${misfit.problem}`,
      layout: misfit.layout as LayoutName | undefined,
    }
  );
}
