/** An EventBridge pattern, as quantifiers over what lies at its keys. */
import { parse as parseExactly, stringify } from 'lossless-json';
import { exactNumber } from '../../../runtime/index.js';
import { printable, quote } from '../../diagnostics/quote.js';
import { event, placeInEvent } from '../../dialects/event.js';
import { print } from '../../dialects/print.js';
import {
  type Condition,
  countNodes,
  type Field,
  itemField,
  type Variable,
} from '../../tree/expression.js';
import { NO_SPAN } from '../../tree/span.js';
import { ANY, BOOLEAN, MAP } from '../../tree/types.js';
import {
  eventWithoutLayout,
  likelySlip,
  notInLayout,
  unknownKey,
  wrongOperand,
} from '../check/problems.js';
import { outlineOf } from '../check/schema.js';
import { BROKEN, junction, type Lowered, negation } from './lowered.js';
import type { PartContext } from './part-context.js';
import {
  type Demand,
  mayFindValue,
  mayHoldByAbsence,
  readDemands,
  withoutValues,
} from './pattern-demands.js';
import { ALWAYS, lowerTests } from './pattern-operators.js';

export function lowerPattern(body: unknown, context: PartContext): Lowered {
  const pattern = typeof body === 'string' ? parsed(body, context) : body;
  if (pattern === BROKEN) return BROKEN;
  if (context.scope.isLayoutDefault) context.warn(eventWithoutLayout(NO_SPAN));
  const demands = readDemands(pattern, context);
  const condition = holds(allWays(demands, { variable: undefined, keys: [] }));
  const text = context.hasErrors ? '' : jsonOf(pattern);
  // A copy, as the caller may change the pattern. Canonical text cannot have that one key in an object.
  return {
    condition,
    plain: text === '' || text.includes('"__proto__":') ? text : parsed(text, context),
  };
}

function jsonOf(part: unknown): string {
  const plain = (_: string, value: unknown): unknown =>
    value instanceof Map ? Object.fromEntries(value) : value;
  return stringify(part, plain) as string;
}

function parsed(text: string, context: PartContext): unknown {
  if (text.length > context.scope.limits.maxLength) context.spend(text.length);
  const json = text.replace(/^\uFEFF/, '');
  try {
    const pattern: unknown = JSON.parse(json);
    const needsDigits = /[[,:]\s*-?\d{16}/.test(json) && !json.includes('__proto__');
    return needsDigits ? parseExactly(json, null, exactNumber) : pattern;
  } catch (error) {
    if (error instanceof RangeError) context.refuseAsTooDeep();
    const hint = `${printable((error as Error).message)}.`;
    return context.error('syntax', 'The pattern is not valid JSON.', hint);
  }
}

/** An object of the event: all those that the keys lead to, from a variable or from the top. */
interface Site {
  readonly variable: Variable | undefined;
  readonly keys: readonly string[];
}

/**
 * The two ways in which a demand can hold. One that is met by absence alone looks at all the objects of
 * a site together. One that finds a value is met in one of them, and so only that one's absences count.
 */
interface Ways {
  readonly byValue: Condition | undefined;
  readonly byAbsence: Condition | undefined;
}

function holds({ byValue, byAbsence }: Ways): Condition {
  return junction('or', [byValue ?? [], byAbsence ?? []].flat());
}

function waysOf(demand: Demand, site: Site): Ways {
  if (demand.kind === 'or') return anyWays(demand.choices.map((choice) => allWays(choice, site)));
  const inner = { ...site, keys: [...site.keys, demand.key] };
  if (!isDeclared(inner, demand.context))
    return { byValue: BROKEN.condition, byAbsence: undefined };
  if (demand.kind === 'object') return allWays(demand.demands, inner);
  const range = fieldAt(inner, 'leaves');
  const { condition, allowsAbsence } = lowerTests(
    demand.tests,
    { name: '', range },
    demand.context,
  );
  const label = `${print(range, event)}: ${demand.context.hasErrors ? '' : jsonOf(demand.tests)}`;
  const { path } = demand.context;
  return {
    byValue: condition && { ...someOf(range, condition), label, path },
    byAbsence: allowsAbsence ? { ...negation(someOf(range, ALWAYS)), label, path } : undefined,
  };
}

function anyWays(choices: readonly Ways[]): Ways {
  const either = (way: keyof Ways): Condition | undefined => {
    const conditions = choices.flatMap((choice) => choice[way] ?? []);
    return conditions.length > 0 ? junction('or', conditions) : undefined;
  };
  return { byValue: either('byValue'), byAbsence: either('byAbsence') };
}

function allWays(demands: readonly Demand[], site: Site): Ways {
  const [only, ...more] = demands;
  if (only && more.length === 0) return waysOf(only, site);
  const byAbsence = absenceOf(demands, site);
  if (!demands.some(mayFindValue)) return { byValue: undefined, byAbsence };
  const ranges = objectRanges(site);
  const last = ranges.at(-1);
  const inside = { variable: last ? { name: '', range: last } : site.variable, keys: [] };
  const parts = demands.map((demand) => waysOf(demand, inside));
  const operands = parts.map(holds);
  if (byAbsence) {
    const someValue = anyWays(parts).byValue as Condition;
    // This doubles its size at each level, which the limit on length must see.
    only?.context.spend(countNodes(someValue));
    operands.push(someValue);
  }
  const byValue = ranges.reduceRight(
    (inner, range) => someOf(range, inner),
    junction('and', operands),
  );
  return { byValue, byAbsence };
}

/** Undefined if one of them needs a value. */
function absenceOf(demands: readonly Demand[], site: Site): Condition | undefined {
  if (!demands.every(mayHoldByAbsence)) return undefined;
  return junction(
    'and',
    demands.map((demand) => waysOf(withoutValues(demand), site).byAbsence ?? BROKEN.condition),
  );
}

/** One for each key, each from the variable of the one before. */
function objectRanges({ variable, keys }: Site): Field[] {
  const ranges: Field[] = [];
  for (const key of keys) {
    const outer = ranges.at(-1);
    const from = outer ? { name: '', range: outer } : variable;
    ranges.push(fieldAt({ variable: from, keys: [key] }, 'objects'));
  }
  return ranges;
}

function fieldAt({ variable, keys }: Site, spread: Field['spread']): Field {
  if (variable) return { ...itemField(variable, keys, ANY, NO_SPAN), spread };
  const [name = '', ...steps] = keys;
  return { kind: 'field', place: placeInEvent(name), steps, spread, type: ANY, span: NO_SPAN };
}

function someOf(range: Field, condition: Condition): Condition {
  const span = NO_SPAN;
  return {
    kind: 'quantifier',
    isEvery: false,
    range,
    variableName: '',
    condition,
    type: BOOLEAN,
    span,
  };
}

/** False after reporting that the schema lacks the site's last key. */
function isDeclared(site: Site, context: PartContext): boolean {
  const { schema, layout } = context.scope;
  const { variable, keys } = site;
  const key = keys.at(-1) as string;
  const isTop = !variable && keys.length === 1;
  if (isTop && !layout.holds(placeInEvent(key)))
    context.warn(notInLayout(quote(key), layout.name, NO_SPAN));
  if (schema === undefined) return true;
  const outer = fieldAt({ variable, keys: keys.slice(0, -1) }, 'objects');
  const holder = isTop ? schema : outlineOf(schema, outer);
  // A schema may have the dots in a key of its own, below which nothing is checked.
  if (!holder || [...holder.entries.keys()].some((each) => each.startsWith(`${key}.`))) return true;
  if (!(holder.type & MAP)) {
    context.report(
      wrongOperand(quote(print(outer, event)), { ...outer, type: holder.type }, 'a key', MAP),
    );
    return false;
  }
  const slip = likelySlip(key, holder, NO_SPAN);
  if (holder.entries.has(key) || holder.others) {
    if (slip) context.warn(slip);
    return true;
  }
  const shown = isTop ? 'the event' : quote(print(outer, event));
  context.report(unknownKey(shown, key, holder.entries.keys(), NO_SPAN));
  return false;
}
