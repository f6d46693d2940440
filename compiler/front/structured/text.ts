import type { Dialect } from '../../dialects/dialect.js';
import { print } from '../../dialects/print.js';
import { check } from '../check/check.js';
import { BROKEN, located, type Lowered } from './lowered.js';
import type { PartContext } from './part-context.js';

export function lowerText(
  text: string,
  dialect: Dialect,
  context: PartContext,
  params = context.scope.params,
): Lowered {
  const scope = { ...context.scope, dialect, params };
  const condition = context.inText(text, (reporter) =>
    check(context.parse(reporter, dialect, scope.limits, context.depth), reporter, scope),
  );
  return condition ? located({ condition, plain: print(condition, dialect) }, context) : BROKEN;
}
