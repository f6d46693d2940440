/** Checks the action of a Service Bus rule. Its values are expressions of the azure dialect. */
import type { Problem } from '../../diagnostics/diagnostic.js';
import type { Reporter } from '../../diagnostics/reporter.js';
import { systemName } from '../../dialects/azure-names.js';
import type { Action, Statement, StatementSyntax } from '../../tree/action.js';
import { type Expression, isCondition, type Place } from '../../tree/expression.js';
import type { Syntax } from '../../tree/syntax.js';
import { NUMBER } from '../../tree/types.js';
import { adviceOn } from './advice.js';
import { contextFor } from './check.js';
import { warnOfQuotedName } from './clauses.js';
import type { Context } from './context.js';
import type { Scope } from './scope.js';

const SETTABLE = [
  ...['MessageId', 'CorrelationId', 'To', 'ReplyTo', 'ContentType', 'Label', 'SessionId'],
  ...['ReplyToSessionId', 'TimeToLive', 'PartitionKey', 'ViaPartitionKey'],
  ...['ScheduledEnqueueTimeUtc', 'ForcePersistence'],
];

/** Throws a FilterError with all that it finds. */
export function checkAction(
  statements: readonly StatementSyntax[],
  reporter: Reporter,
  scope: Scope,
): Action {
  // A schema has what senders set, but an action also reads what it has set itself.
  const context = contextFor({ ...scope, schema: undefined }, reporter, []);
  const action = statements.flatMap(({ target, value: written }): Statement[] => {
    const { span } = target;
    const resolved = scope.dialect.resolve(target, reporter);
    const value = written && checkValue(context, written);
    if (resolved === undefined) return [];
    const { place, type } = resolved;
    const refusal = refusalOf(place, reporter.quote(span), value);
    if (refusal) reporter.error({ code: 'target-refuses', span, ...refusal });
    if (systemName(place) === 'TimeToLive' && value?.kind === 'constant' && value.type === NUMBER) {
      const message = 'A number is no time span, so this fails on every message.';
      reporter.warn({ code: 'always-fails', message, span: value.span, hint: "Write '01:30:00'." });
    }
    const field: Expression = { kind: 'field', place, steps: [], type, span };
    for (const part of value ? [field, value] : [field])
      reporter.warnLater(() => adviceOn(part, reporter.text, scope));
    return [{ target: place, value }];
  });
  reporter.throwErrors();
  return action;
}

function checkValue(context: Context, written: Syntax): Expression {
  warnOfQuotedName(context, written);
  const value = context.expression(written);
  if (isCondition(value.written ?? value)) {
    const [message, hint] = ['SET takes no condition.', "Test it in the rule's filter."];
    context.reporter.error({ code: 'type-mismatch', message, span: value.span, hint });
  }
  return value;
}

function refusalOf(
  target: Place,
  shown: string,
  value: Expression | undefined,
): Pick<Problem, 'message' | 'hint'> | undefined {
  const name = systemName(target);
  const isSubject = /subject/i.test(shown);
  if (name === undefined || (value && SETTABLE.includes(name) && !isSubject)) return undefined;
  return {
    message: `Service Bus cannot ${value ? 'set' : 'remove'} the system property ${shown}.`,
    hint: value && isSubject ? 'Write `sys.Label`.' : 'For a property of your own, drop `sys.`.',
  };
}
