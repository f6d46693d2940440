/** The keys, operators and values that fit at a place in a JSON pattern. */
import { RECORD_KEYS } from '../back/layouts/named/lambda.js';
import { type Outline, outlineAt, spreadOutline } from '../front/check/outline.js';
import type { Scope } from '../front/check/scope.js';
import type { Path } from '../tree/span.js';
import { ANY, BOOLEAN, describeType, MAP, NUMBER, STRING, type Type } from '../tree/types.js';
import type { JsonPosition } from './json-position.js';
import type { Offer } from './offer.js';

const OPERATORS = {
  prefix: [STRING, 'starts with this text'],
  suffix: [STRING, 'ends with this text'],
  'anything-but': [STRING | NUMBER, 'any value but these'],
  numeric: [NUMBER, 'compares, as in [">", 0, "<=", 5]'],
  exists: [ANY, 'is there, or is not'],
  'equals-ignore-case': [STRING, 'this text, in any case'],
  wildcard: [STRING, 'fits a pattern with *'],
  cidr: [STRING, 'an IP address in a block'],
} as const satisfies Record<string, readonly [Type, string]>;

type Operator = keyof typeof OPERATORS;

/** By the operator that they stand in. */
const INNER_OPERATORS = new Map<unknown, readonly Operator[]>([
  ['prefix', ['equals-ignore-case']],
  ['suffix', ['equals-ignore-case']],
  ['anything-but', ['prefix', 'suffix', 'equals-ignore-case', 'wildcard']],
]);

const COMPARATORS = new Map<unknown, readonly string[]>([
  [0, ['>', '>=', '=', '<', '<=']],
  [2, ['<', '<=']],
]);

const ENVELOPE_KEYS = 'source detail-type detail account region resources time id version';

/** `top` is where in the message the pattern's top stands. */
export function patternOffersAt(position: JsonPosition, scope: Scope, top: Path): Offer[] {
  const { path, isKey, siblings, typed } = position;
  const testAt = path.findIndex((step, at) => typeof step === 'number' && path[at - 1] !== '$or');
  const keys = [...top, ...(testAt < 0 ? path : path.slice(0, testAt))].flatMap((step) =>
    typeof step === 'number' || step === '$or' ? [] : step,
  );
  const outline = keys.reduce(below, scope.schema);
  if (testAt >= 0) {
    const inTest = path.slice(testAt + 1);
    const offers = isKey
      ? operatorsAt(inTest, outline?.type ?? ANY, siblings)
      : operandsAt(inTest, outline, keys.at(-1) ?? '');
    return offers.filter(({ label }) => !siblings.includes(label));
  }
  if (!isKey) return [];
  const usual = scope.schema || keys.length > 0 ? [] : usualKeysOf(scope);
  const or = offerOf('$or', 'keyword', 'one of several patterns');
  const taken = new Set(siblings.map((key) => JSON.stringify(key)));
  return [...keysOf(outline, ''), ...dottedKeys(outline, typed), ...usual, or].filter(
    ({ label }) => !taken.has(label),
  );
}

/** A dot in a key is a step, unless the schema has the key as it is. */
function below(holder: Outline | undefined, key: string): Outline | undefined {
  const names = holder?.entries.has(key) ? [key] : key.split('.');
  return names.reduce((outer, name) => {
    const inner = outer && outlineAt(outer, name);
    return inner && spreadOutline(inner);
  }, holder);
}

function keysOf(holder: Outline | undefined, lead: string): Offer[] {
  return Array.from(holder?.entries ?? [], ([name, { outline, isOptional }]) =>
    offerOf(lead + name, 'field', describeType(outline().type) + (isOptional ? ', optional' : '')),
  );
}

function dottedKeys(holder: Outline | undefined, typed: string): Offer[] {
  const dot = typed.lastIndexOf('.');
  return dot < 0 ? [] : keysOf(below(holder, typed.slice(0, dot)), typed.slice(0, dot + 1));
}

/** Those that the service gives every message of the layout. */
function usualKeysOf({ layout }: Scope): Offer[] {
  const offers = (keys: string, detail: string): Offer[] =>
    keys.split(' ').map((key) => offerOf(key, 'field', detail));
  if (layout.paths.readsLambdaRecords)
    return Object.entries(RECORD_KEYS).flatMap(([source, keys]) =>
      offers(keys, `in a record of ${source}`),
    );
  return layout.isRecord ? offers(ENVELOPE_KEYS, 'in an event of EventBridge') : [];
}

function operatorsAt(inTest: Path, type: Type, siblings: readonly string[]): Offer[] {
  // A test has one operator, and an object is no value to test.
  if (siblings.length > 0 || inTest.length > 1 || type === MAP) return [];
  const names =
    inTest.length === 0 ? (Object.keys(OPERATORS) as Operator[]) : INNER_OPERATORS.get(inTest[0]);
  return (names ?? [])
    .filter((name) => OPERATORS[name][0] & type)
    .map((name) => offerOf(name, 'keyword', OPERATORS[name][1]));
}

function operandsAt(
  [operator, step, ...deeper]: Path,
  outline: Outline | undefined,
  key: string,
): Offer[] {
  const booleans = [true, false].map((value) => offerOf(value, 'keyword', 'a boolean'));
  const values = (outline?.values ?? []).map((value) =>
    offerOf(value, 'value', `a value of ${key}`),
  );
  if (deeper.length > 0) return [];
  switch (operator) {
    case undefined:
      return outline?.type === BOOLEAN && values.length === 0 ? booleans : values;
    case 'anything-but':
      return typeof step === 'string' || outline?.type === BOOLEAN ? [] : values;
    case 'exists':
      return step === undefined ? booleans : [];
    case 'numeric':
      return (COMPARATORS.get(step) ?? []).map((each) => offerOf(each, 'keyword', 'a comparison'));
    default:
      return [];
  }
}

function offerOf(value: string | number | boolean, kind: Offer['kind'], detail: string): Offer {
  const label = JSON.stringify(value);
  return { label, kind, detail, aliases: [label.replace(/^"|"$/g, '')] };
}
