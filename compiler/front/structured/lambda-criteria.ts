/** The filter criteria of a Lambda event source mapping, or of a pipe. */
import { BASE64_FIELDS } from '../../../runtime/index.js';
import type { Condition, Field } from '../../tree/expression.js';
import { BOOLEAN } from '../../tree/types.js';
import { BROKEN, junction, located, type Lowered, negation } from './lowered.js';
import type { PartContext } from './part-context.js';
import { AS_ON_A_BUS, lowerPattern, patternIn, type Reading } from './pattern.js';
import { mayHoldByAbsence } from './pattern-demands.js';
import { guard, isThere, keyByKey, warnWithoutLayout, type KeyDemand } from './pattern-guards.js';
import { ALWAYS } from './pattern-operators.js';
import { below, fieldOfSite, TOP } from './pattern-sites.js';
import { holds } from './references.js';
import { partsOf, type Part } from './rule-parts.js';

const AS_POLLED: Reading = {
  ...AS_ON_A_BUS,
  conditionOf: (demands, plainly) =>
    keyByKey(demands, (demand) => withFormat(demand, plainly([demand]))),
};

/** A record passes if one of the filters takes it, or if there is none. */
export function lowerCriteria(given: unknown, context: PartContext): Lowered {
  warnWithoutLayout(context, 'lambda');
  const value = patternIn(given, context);
  const parts =
    value === BROKEN ? undefined : partsOf({ value, context }, '`FilterCriteria`', ['Filters']);
  if (parts === undefined) return BROKEN;
  const { value: list = [], context: atList = context } = parts.get('Filters') ?? {};
  if (!Array.isArray(list))
    return atList.error('bad-structure', 'Expected a list.', 'Write [{ "Pattern": … }].');
  const filters = Array.from(list, (filter: unknown, at) =>
    lowerFilter({ value: filter, context: atList.at(at) }),
  );
  const conditions = filters.map(({ condition }) => condition);
  return {
    condition: conditions.length > 0 ? junction('or', conditions) : ALWAYS,
    plain: { Filters: filters.map(({ plain }) => ({ Pattern: plain })) },
  };
}

function lowerFilter(filter: Part): Lowered {
  const parts = partsOf(filter, 'A filter', ['Pattern']);
  const pattern = parts?.get('Pattern');
  if (parts === undefined) return BROKEN;
  if (pattern === undefined)
    return filter.context.error('bad-structure', 'The filter has no `Pattern`.', 'Give it one.');
  const { value, context } = pattern;
  const reading = context.scope.layout.paths.readsLambdaRecords ? AS_POLLED : AS_ON_A_BUS;
  return located(lowerPattern(patternIn(value, context), context, reading), context);
}

/**
 * A payload may be JSON where the pattern is for text, or the reverse. SQS and Kinesis then drop the
 * record, and Kafka and Amazon MQ go by its other keys alone.
 */
function withFormat(demand: KeyDemand, condition: Condition): Condition {
  const { name, context } = demand.key;
  if (name !== 'body' && !BASE64_FIELDS.includes(name)) return condition;
  const field = (key: string): Field => fieldOfSite(below(TOP, { name: key, context }), undefined);
  const [probe, format] =
    demand.kind === 'object'
      ? (['isMap', 'a JSON object'] as const)
      : (['isString', 'plain text'] as const);
  const payload = field(name);
  const misfits = junction('and', [isSet(payload), negation(holds(probe, payload))]);
  const strictly = mayHoldByAbsence(demand)
    ? junction('and', [guard(`${name} is ${format}`, negation(misfits)), condition])
    : condition;
  if (name === 'body') return strictly;
  // Only its other keys tell a record of Amazon MQ from one of Kinesis.
  const isLenient =
    name === 'data' ? { ...isThere(field('redelivered')), written: ALWAYS } : ALWAYS;
  const source = name === 'data' ? 'Amazon MQ' : 'Kafka';
  const text = `the record is of ${source}, and ${name} is not ${format}`;
  return junction('or', [strictly, guard(text, junction('and', [isLenient, misfits]))]);
}

/** Kafka's key and value may be null. */
function isSet(operand: Field): Condition {
  const { span } = operand;
  return negation({ kind: 'isNull', rules: 'REFERENCE', operand, type: BOOLEAN, span });
}
