/** An EventBridge pattern, as quantifiers over what lies at its keys. SNS and Lambda read theirs much the same. */
import type { Problem } from '../../diagnostics/diagnostic.js';
import { printable, quote } from '../../diagnostics/quote.js';
import type { Condition } from '../../tree/expression.js';
import { NO_SPAN } from '../../tree/span.js';
import { eventWithoutLayout } from '../check/problems.js';
import { BROKEN, type Lowered } from './lowered.js';
import { isPlainJson, parseInOrder, writeInOrder } from './ordered-json.js';
import type { PartContext } from './part-context.js';
import { type Demand, Nesting } from './pattern-demands.js';
import { type Entry, type Key, readEntries } from './pattern-entries.js';
import { Growth } from './pattern-growth.js';
import { type Site, TOP } from './pattern-sites.js';
import { holds, WayFinder } from './pattern-ways.js';

/** Where a service departs from EventBridge. */
export interface Reading {
  /** The object of which the pattern's first keys are the keys. */
  readonly top: Site;
  readonly entriesOf: (pattern: unknown, context: PartContext) => Entry[];
  /** `plainly` gives the condition that some of the demands are to EventBridge. */
  readonly conditionOf: (
    demands: readonly Demand[],
    plainly: (some: readonly Demand[]) => Condition,
  ) => Condition;
}

export const AS_ON_A_BUS: Reading = {
  top: TOP,
  entriesOf: readEntries,
  conditionOf: (demands, plainly) => plainly(demands),
};

export function lowerEventPattern(body: unknown, context: PartContext): Lowered {
  if (context.scope.isLayoutDefault) context.warn(eventWithoutLayout(NO_SPAN));
  return lowerPattern(patternIn(body, context), context, AS_ON_A_BUS);
}

/** Takes what `patternIn` gives. */
export function lowerPattern(pattern: unknown, context: PartContext, reading: Reading): Lowered {
  if (pattern === BROKEN) return BROKEN;
  const { top } = reading;
  const growth = new Growth(context);
  const entries = reading.entriesOf(pattern, context);
  const nesting = new Nesting(growth);
  const finder = new WayFinder(growth);
  const condition = reading.conditionOf(nesting.demandsOf(entries), (some) =>
    holds(finder.allWays(some, top)),
  );
  for (const { keys, tests } of nesting.replaced) {
    const [key, names] = [keys.at(-1) as Key, keys.map(({ name }) => name)];
    key.context.warn(testedAgain(names.join('.')));
    // It may be in no branch now, but must be well formed all the same.
    finder.allWays([{ kind: 'tests', key, tests }], {
      ...top,
      keys: [...top.keys, ...names.slice(0, -1)],
    });
  }
  if (context.hasErrors) return { ...BROKEN, condition };
  // A copy, as the caller may change the pattern.
  const text = writeInOrder(pattern);
  const copy = parseInOrder(text);
  return { condition, plain: isPlainJson(copy) ? copy : text };
}

/** What is given as data or as its JSON text. BROKEN after reporting that the text is no JSON. */
export function patternIn(given: unknown, context: PartContext): unknown {
  if (typeof given !== 'string') return given;
  if (given.length > context.scope.limits.maxLength) context.spend(given.length);
  try {
    return parseInOrder(given.replace(/^\uFEFF/, ''));
  } catch (error) {
    if (error instanceof RangeError) context.refuseAsTooDeep();
    const hint = `${printable((error as Error).message)}.`;
    return context.error('syntax', 'The pattern is not valid JSON.', hint);
  }
}

function testedAgain(path: string): Problem {
  return {
    code: 'ignored-part',
    message: `${quote(path)} is tested again later. There, as on EventBridge, this test does not count, so the pattern can take events that fail it.`,
    span: NO_SPAN,
    hint: 'Test the field once in each branch. To demand two things of it, use a `wildcard`, a numeric range, or { all: [ … ] } with two patterns.',
  };
}
