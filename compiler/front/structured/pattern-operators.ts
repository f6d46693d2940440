/** The tests of an EventBridge pattern, each as a condition on one leaf. */
import { type Advice, renaming, revaluing } from '../../diagnostics/edit.js';
import type { Value } from '../../../runtime/index.js';
import { suggested } from '../../diagnostics/nearest.js';
import { oneOf, quote } from '../../diagnostics/quote.js';
import { event } from '../../dialects/event.js';
import { print } from '../../dialects/print.js';
import {
  type Condition,
  constant,
  type Field,
  itemField,
  type Variable,
} from '../../tree/expression.js';
import { NO_SPAN as span } from '../../tree/span.js';
import {
  ANY,
  BOOLEAN,
  describeType,
  MAP,
  NUMBER,
  STRING,
  type Type,
  typeOf,
} from '../../tree/types.js';
import { outlineOf } from '../check/schema.js';
import { strangeValue } from '../check/strange-values.js';
import { BROKEN, junction, negation } from './lowered.js';
import type { PartContext } from './part-context.js';
import { isAbsenceTest } from './pattern-demands.js';
import {
  blockOf,
  comparison,
  constantOf,
  hasPart,
  inAnyCase,
  inBlock,
  isAddress,
} from './pattern-leaves.js';
import { hasParts } from './references.js';

export const ALWAYS = constant(true, span);

const rules = 'REFERENCE';

/** EventBridge bounds how complex a wildcard is, and has refused one with more stars than this. */
const MOST_SAFE_STARS = 5;

/** The operand of a test, what it is applied to, and where it stands. */
type Lowering = (operand: unknown, leaf: Field, context: PartContext) => Condition;

export function lowerTests(
  tests: readonly unknown[],
  variable: Variable,
  context: PartContext,
): { condition: Condition | undefined; allowsAbsence: boolean } {
  const item = itemField(variable, [], ANY, span);
  const leaf = { ...item, type: outlineOf(context.scope.schema, item)?.type ?? ANY };
  const conditions = Array.from(tests).flatMap((test, index) => {
    const here = context.at(index);
    return isAbsenceTest(test) ? [] : lowerTest(test, leaf, here);
  });
  return {
    condition: conditions.length > 0 ? junction('or', conditions) : undefined,
    allowsAbsence: conditions.length < tests.length,
  };
}

const lowerTest: Lowering = (test, leaf, context) => {
  if (test === null) return { kind: 'isNull', rules, operand: leaf, type: BOOLEAN, span };
  if (typeof test === 'string' || typeof test === 'boolean' || isNumber(test)) {
    const exact = equality(test, leaf, context);
    return (typeof test === 'string' && isAddress(leaf, test)) || exact;
  }
  if (typeof test === 'object' && !Array.isArray(test))
    return oneOperator(OPERATORS, test, leaf, context);
  return refuse(
    context,
    'This is no test.',
    'Write a string, number, boolean, null or { "prefix": … }.',
  );
};

function oneOperator(
  operators: ReadonlyMap<string, Lowering>,
  test: unknown,
  leaf: Field,
  context: PartContext,
): Condition {
  const known = `Here the operator is ${oneOf([...operators.keys()])}.`;
  const entries = context.entriesOf(test, known);
  if (entries === undefined) return BROKEN.condition;
  const [entry, ...more] = entries;
  if (entry === undefined || more.length > 0)
    return refuse(context, `A test has one operator, not ${entries.length}.`, known);
  const [name, operand] = entry;
  const lowering = operators.get(name);
  if (lowering) return lowering(operand, leaf, context.at(name));
  return refuse(
    context,
    `There is no operator ${quote(name)} here.`,
    suggested(name, operators.keys(), known, (meant) => renaming([...context.path, name], meant)),
  );
}

function ofText(lower: (text: string, leaf: Field, context: PartContext) => Condition): Lowering {
  return (operand, leaf, context) => {
    if (typeof operand !== 'string')
      return refuse(
        context,
        'Expected a string.',
        'Give one, in quotes. For several, repeat the test.',
      );
    context.spend(operand.length);
    return hasType(leaf, STRING, context) ? lower(operand, leaf, context) : BROKEN.condition;
  };
}

const equalsIgnoringCase = ofText((text, leaf) => inAnyCase(leaf, text, 'whole'));

function affix(part: 'start' | 'end'): Lowering {
  const plain = ofText((text, leaf) => hasPart(leaf, text, part));
  const caseless = ofText((text, leaf) => inAnyCase(leaf, text, part));
  const operators = new Map([['equals-ignore-case', caseless]]);
  return (operand, leaf, context) =>
    typeof operand === 'object' && operand !== null && !Array.isArray(operand)
      ? oneOperator(operators, operand, leaf, context)
      : plain(operand, leaf, context);
}

const prefix = affix('start');
const suffix = affix('end');

const wildcard = ofText((text, leaf, context) => {
  const parts = [''];
  for (const [token, escaped] of text.matchAll(/\\([*\\])|[*\\]|[^*\\]+/g)) {
    if (token === '\\')
      return refuse(
        context,
        'A backslash goes only before * or a backslash.',
        'Double it.',
        'bad-pattern',
      );
    if (token === '*' && parts.length > 1 && parts.at(-1) === '')
      return refuse(context, 'Two stars cannot stand together.', 'Write one.', 'bad-pattern');
    parts.push(token === '*' ? '' : `${parts.pop()}${escaped ?? token}`);
  }
  if (parts.length - 1 > MOST_SAFE_STARS)
    warnOfRefusal(context, 'a wildcard with so many stars', 'Use fewer.');
  return hasParts(leaf, parts);
});

const numeric: Lowering = (operand, leaf, context) => {
  const [first, low, second, high] = Array.isArray(operand) ? (operand as unknown[]) : [];
  const length = Array.isArray(operand) && isNumber(low) ? operand.length : 0;
  const isLower = first === '>' || first === '>=';
  const isOne = length === 2 && (isLower || first === '=' || first === '<' || first === '<=');
  const isRange = length === 4 && isLower && (second === '<' || second === '<=') && isNumber(high);
  if (!isOne && !isRange)
    return refuse(
      context,
      'This is no numeric test.',
      [low, high].some((bound) => typeof bound === 'string' && /^-?\d/.test(bound))
        ? 'A bound is text, and must be a number. In a template, Ref gives text: put the whole pattern in a Sub.'
        : 'Write ["=", 5], ["<", 5] or [">", 0, "<=", 5].',
    );
  if (isRange && (low as number) >= high)
    return refuse(
      context,
      'The lower bound must be less than the upper.',
      'For one number, write ["=", 5].',
    );
  if (!hasType(leaf, NUMBER, context)) return BROKEN.condition;
  const bound = comparison(leaf, first, low as number);
  return isRange ? junction('and', [bound, comparison(leaf, second, high)]) : bound;
};

const cidr = ofText((text, leaf, context) => {
  const block = blockOf(text);
  if (block === undefined)
    return refuse(
      context,
      'This is no block of IP addresses.',
      'Write one such as "10.0.0.0/24" or "2001:db8::/32".',
    );
  if (block.refusal) warnOfRefusal(context, ...block.refusal);
  return inBlock(leaf, block);
});

function anyOf(lower: Lowering): Lowering {
  return (operand, leaf, context) => {
    if (!Array.isArray(operand)) return lower(operand, leaf, context);
    if (operand.length === 0) return refuse(context, 'The list is empty.', 'List a value.');
    return junction(
      'or',
      Array.from(operand, (each, index) => lower(each, leaf, context.at(index))),
    );
  };
}

function notEmpty(lower: Lowering): Lowering {
  return ofText((text, leaf, context) =>
    text === ''
      ? refuse(
          context,
          'Every string has an empty prefix and suffix.',
          'Give one that is not empty.',
        )
      : lower(text, leaf, context),
  );
}

const NEGATABLE = new Map([
  ['prefix', anyOf(notEmpty(prefix))],
  ['suffix', anyOf(notEmpty(suffix))],
  ['equals-ignore-case', anyOf(equalsIgnoringCase)],
  ['wildcard', anyOf(wildcard)],
]);

const anythingBut: Lowering = (operand, leaf, context) => {
  if (typeof operand === 'object' && operand !== null && !Array.isArray(operand))
    return negation(oneOperator(NEGATABLE, operand, leaf, context));
  const values: unknown[] = Array.isArray(operand) ? Array.from(operand) : [operand];
  if (values.every(isNumber) || values.every((value) => typeof value === 'string'))
    return negation(anyOf(equality as Lowering)(operand, leaf, context));
  return refuse(
    context,
    'This takes either strings or numbers.',
    'Give one, a list, or { "prefix": … }.',
  );
};

const OPERATORS = new Map<string, Lowering>([
  ['prefix', prefix],
  ['suffix', suffix],
  ['equals-ignore-case', equalsIgnoringCase],
  ['wildcard', wildcard],
  ['numeric', numeric],
  ['cidr', cidr],
  ['anything-but', anythingBut],
  ['exactly', ofText(equality)],
  [
    'exists',
    (operand, leaf, context) => {
      if (operand !== true)
        return refuse(context, 'Expected true or false.', {
          hint: 'Write it without quotes.',
          ...((operand === 'true' || operand === 'false') &&
            revaluing(context.path, operand, operand === 'true')),
        });
      const hint = 'An object is no value. Ask for one of its keys.';
      if (leaf.type !== MAP) return ALWAYS;
      return refuse(context, `${quote(print(leaf, event))} is an object.`, hint, 'type-mismatch');
    },
  ],
]);

function isNumber(value: unknown): value is number | bigint {
  return typeof value === 'bigint' || Number.isFinite(value);
}

function equality(value: Value, leaf: Field, context: PartContext): Condition {
  const { schema } = context.scope;
  if (typeof value === 'string') context.spend(value.length);
  if (!hasType(leaf, typeOf(value), context)) return BROKEN.condition;
  const problem =
    schema &&
    strangeValue(schema, leaf, constantOf(value), (meant) =>
      revaluing(context.path, value as string, meant),
    );
  return problem ? context.report(problem).condition : comparison(leaf, '=', value);
}

/** False after reporting that the schema rules it out. */
function hasType(leaf: Field, type: Type, context: PartContext): boolean {
  if (leaf.type & type) return true;
  const message = `${quote(print(leaf, event))} is ${describeType(leaf.type)}, not ${describeType(type)}.`;
  refuse(
    context,
    message,
    'A pattern converts no value, and an object is no leaf.',
    'type-mismatch',
  );
  return false;
}

function refuse(
  context: PartContext,
  message: string,
  hint: string | Advice,
  code: 'bad-structure' | 'bad-pattern' | 'type-mismatch' = 'bad-structure',
): Condition {
  return context.error(code, message, hint).condition;
}

function warnOfRefusal(context: PartContext, what: string, hint: string): void {
  context.warn({ code: 'target-refuses', message: `EventBridge may refuse ${what}.`, span, hint });
}
