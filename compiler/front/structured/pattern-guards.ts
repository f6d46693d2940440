/** What SNS and Lambda ask of a message, beside a pattern's own tests. */
import type { Condition, Field } from '../../tree/expression.js';
import { NO_SPAN } from '../../tree/span.js';
import { BOOLEAN } from '../../tree/types.js';
import { junction } from './lowered.js';
import type { PartContext } from './part-context.js';
import type { Demand } from './pattern-demands.js';

export type KeyDemand = Exclude<Demand, { kind: 'or' }>;

/** At the top there is only one object, so each key can be judged by itself. */
export function keyByKey(
  demands: readonly Demand[],
  conditionOf: (demand: KeyDemand) => Condition,
): Condition {
  const each = (demand: Demand): Condition =>
    demand.kind === 'or'
      ? junction(
          'or',
          demand.choices.map((choice) => keyByKey(choice, conditionOf)),
        )
      : conditionOf(demand);
  return junction('and', demands.map(each));
}

/** An explanation shows it as one clause, in these words. */
export function guard(text: string, operand: Condition): Condition {
  return { kind: 'patternKey', text, operand, type: BOOLEAN, span: NO_SPAN };
}

export function isThere(field: Field): Condition {
  return { kind: 'exists', field, type: BOOLEAN, span: NO_SPAN };
}

export function warnWithoutLayout(context: PartContext, layout: string): void {
  if (!context.scope.isLayoutDefault) return;
  const message = "Without a layout, this reads rhea's messages.";
  const hint = `Give the layout \`${layout}\`.`;
  context.warn({ code: 'not-in-layout', message, hint, span: NO_SPAN });
}
