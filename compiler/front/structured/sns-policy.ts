/** An SNS subscription's filter policy, on the attributes or on the body. */
import { revaluing } from '../../diagnostics/edit.js';
import { ANY_ATTRIBUTE } from '../../../runtime/index.js';
import { suggested } from '../../diagnostics/nearest.js';
import { quote } from '../../diagnostics/quote.js';
import type { Condition, Field } from '../../tree/expression.js';
import { isJsonObject } from '../../tree/json-values.js';
import { BROKEN, junction, located, type Lowered, negation } from './lowered.js';
import { membersOf } from './ordered-json.js';
import type { PartContext } from './part-context.js';
import { AS_ON_A_BUS, lowerPattern, patternIn, type Reading } from './pattern.js';
import { isAbsenceTest, mayHoldByAbsence } from './pattern-demands.js';
import { type Entry, type Key, readEntries } from './pattern-entries.js';
import { guard, isThere, keyByKey, warnWithoutLayout, type KeyDemand } from './pattern-guards.js';
import { ALWAYS } from './pattern-operators.js';
import { below, fieldOfSite, TOP } from './pattern-sites.js';
import { holds } from './references.js';
import { partsOf } from './rule-parts.js';

export const POLICY_KEYS = ['FilterPolicy', 'FilterPolicyScope'];

const SCOPES = new Map([
  ['MessageAttributes', onAttributes],
  ['MessageBody', onBody],
]);

export function lowerPolicy(value: unknown, whole: PartContext): Lowered {
  const parts = partsOf({ value, context: whole }, 'A subscription', POLICY_KEYS);
  if (parts === undefined) return BROKEN;
  const { value: scope = 'MessageAttributes', context: atScope = whole } =
    parts.get('FilterPolicyScope') ?? {};
  const reading = SCOPES.get(scope as string);
  if (reading === undefined) {
    const hint = 'Write `MessageAttributes` or `MessageBody`.';
    const written = typeof scope === 'string' ? scope : '';
    return atScope.error(
      'bad-structure',
      'There is no such scope.',
      suggested(written, SCOPES.keys(), hint, (meant) => revaluing(atScope.path, written, meant)),
    );
  }
  const given = parts.get('FilterPolicy');
  if (given === undefined)
    return whole.error(
      'bad-structure',
      'There is no `FilterPolicy`.',
      'To take every message, give it as {}.',
    );
  const { context } = given;
  warnWithoutLayout(context, 'sns');
  const policy = given.value === '' ? {} : patternIn(given.value, context);
  // An empty policy is how a subscription is rid of one.
  const { condition, plain } =
    isJsonObject(policy) && membersOf(policy).length === 0
      ? { condition: ALWAYS, plain: {} }
      : located(lowerPattern(policy, context, reading(context)), context);
  return { condition, plain: { FilterPolicy: plain, FilterPolicyScope: scope } };
}

/** On a layout without a payload, the message is the body. */
function onBody(context: PartContext): Reading {
  if (!context.scope.layout.withBody) return AS_ON_A_BUS;
  const top = below(TOP, { name: 'body', context });
  const isObject = guard('the body is a JSON object', holds('isMap', fieldOfSite(top, undefined)));
  return {
    ...AS_ON_A_BUS,
    top,
    conditionOf: (demands, plainly) =>
      junction('and', [...(demands.every(mayHoldByAbsence) ? [isObject] : []), plainly(demands)]),
  };
}

function onAttributes({ scope: { layout } }: PartContext): Reading {
  const areOfAws = layout.paths.holdsAttributes;
  const hasSome = guard('the message has some attribute', {
    ...isThere(attribute(ANY_ATTRIBUTE)),
    written: ALWAYS,
  });
  return {
    top: { ...TOP, hasOnlyProperties: true },
    entriesOf: (policy, context) => flat(readEntries(policy, context), areOfAws),
    conditionOf(demands, plainly) {
      if (!areOfAws) return plainly(demands);
      const keys = keyByKey(demands, (demand) => ignoringBinary(demand, plainly([demand])));
      // SNS documents that `exists: false` does not hold for a message without any attribute.
      return demands.every(mayHoldByAbsence) ? junction('and', [hasSome, keys]) : keys;
    },
  };
}

/** Reports any nesting. `joinsNames` if a dot is only a character of an attribute's name. */
function flat(entries: readonly Entry[], joinsNames: boolean): Entry[] {
  return entries.flatMap((entry): Entry[] => {
    if (entry.kind === 'or')
      return [{ ...entry, rows: entry.rows.map((row) => flat(row, joinsNames)) }];
    const { context } = entry.keys[0] as Key;
    const name = entry.keys.map((key) => key.name).join('.');
    const inner = entry.keys.find((key) => key.context !== context);
    inner?.context.error(
      'target-refuses',
      'SNS refuses a nested policy on attributes.',
      /^(prefix|suffix|wildcard|numeric|cidr|exists)$|-but$|-case$/.test(inner.name)
        ? `Put the test in a list: \`[{ "${inner.name}": … }]\`.`
        : `To test ${quote(name)} in the body, set \`FilterPolicyScope\` to \`MessageBody\`.`,
    );
    return [joinsNames ? { ...entry, keys: [{ name, context }] } : entry];
  });
}

/** To SNS, an attribute of the type Binary is not there. Most tests fail on one anyway. */
function ignoringBinary(demand: KeyDemand, condition: Condition): Condition {
  const tests = demand.kind === 'tests' ? demand.tests : [];
  const takesAnyKind = (test: unknown): boolean =>
    isJsonObject(test) && ('exists' in test || 'anything-but' in test);
  if (!tests.some(takesAnyKind)) return condition;
  const isBinary = holds('isBinary', attribute(demand.key.name));
  const operand = tests.some(isAbsenceTest)
    ? junction('or', [condition, isBinary])
    : junction('and', [condition, negation(isBinary)]);
  const key = condition.kind === 'or' ? condition.operands[0] : condition;
  return key?.kind === 'patternKey' ? { ...key, operand } : operand;
}

function attribute(name: string): Field {
  return fieldOfSite({ ...TOP, keys: [name] }, undefined);
}
