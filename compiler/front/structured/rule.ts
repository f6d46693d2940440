/** A Service Bus rule in one of Azure's forms. Its plain form is `{ azure }` or `{ correlation }`. */
import { azure } from '../../dialects/azure.js';
import { EMPTY_CORRELATION } from '../../dialects/azure-refusals.js';
import { NO_SPAN } from '../../tree/span.js';
import { checkAction } from '../check/action.js';
import { refusedByOwnBroker } from '../check/problems.js';
import type { Scope } from '../check/scope.js';
import { parseAction } from '../parse/parse-action.js';
import { lowerCorrelation } from './correlation.js';
import { BROKEN, type Lowered } from './lowered.js';
import { type CorrelationRule, readRule, type SqlRule } from './rule-forms.js';
import type { Part } from './rule-parts.js';
import { lowerText } from './text.js';

export function lowerRule(whole: Part): Lowered {
  const rule = readRule(whole);
  if (rule === undefined) return BROKEN;
  const { filter, action } = rule;
  const lowered = filter.kind === 'sql' ? lowerSqlRule(filter) : lowerCorrelationRule(filter);
  if (action) lowerAction(action);
  return lowered;
}

/** Adds it to the actions of its context. */
export function lowerAction(action: SqlRule): void {
  const { text, context } = action;
  if (!admits(action)) return;
  const scope = { ...context.scope, dialect: azure, params: paramsOf(action) };
  context.inText(text, (reporter) =>
    context.actions.push(checkAction(parseAction(reporter, scope.limits), reporter, scope)),
  );
}

function lowerCorrelationRule(filter: CorrelationRule): Lowered {
  if (filter.fields.size + filter.properties.size === 0)
    filter.context.warn(refusedByOwnBroker(azure, EMPTY_CORRELATION, NO_SPAN));
  const { condition, plain } = lowerCorrelation(filter);
  return { condition, plain: { correlation: plain } };
}

function lowerSqlRule(filter: SqlRule): Lowered {
  if (!admits(filter)) return BROKEN;
  const { condition, plain } = lowerText(filter.text, azure, filter.context, paramsOf(filter));
  return { condition, plain: { azure: plain } };
}

/** Counts its length. False after reporting a parameter that no rule can have. */
function admits(sql: SqlRule): boolean {
  for (const part of sql.parameters?.values() ?? []) {
    if (!Array.isArray(part.value)) continue;
    const hint = 'Give each item a parameter of its own.';
    part.context.error('bad-parameter', "A rule's parameter cannot be a list.", hint);
    return false;
  }
  sql.context.spend(sql.text.length + lengthOfValues(sql));
  return true;
}

/** A rule that has parameters of its own sees no others. */
export function paramsOf({ parameters, context }: SqlRule): Scope['params'] {
  if (parameters === undefined) return context.scope.params;
  return Object.fromEntries(Array.from(parameters, ([key, { value }]) => [key, value]));
}

/** Each use of a parameter writes its value out again, and so counts towards the limit on length. */
function lengthOfValues({ text, parameters = new Map<string, Part>() }: SqlRule): number {
  const lengths = new Map<string, number>();
  for (const [key, { value }] of parameters) {
    const name = parameterName(key);
    lengths.set(
      name,
      Math.max(lengths.get(name) ?? 0, typeof value === 'string' ? value.length : 0),
    );
  }
  const uses = text.match(/@[\p{L}\p{Nd}_$]+/gu) ?? [];
  return uses.reduce((sum: number, use) => sum + (lengths.get(parameterName(use)) ?? 0), 0);
}

/** The same for a key and for each of its uses. */
export function parameterName(written: string): string {
  return written.replace(/^@/, '').toLowerCase();
}
