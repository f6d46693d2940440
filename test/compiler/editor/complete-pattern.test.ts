import { complete, validate } from 'filtc';
import { expect, test } from 'vitest';
import { completePattern } from '../../../compiler/editor/complete-pattern.js';
import { scopeOf } from '../../../compiler/options.js';
import { ORDER_SCHEMA as schema } from '../../support/order-schema.js';

const FLAT = { schema, layout: 'flat' };
const SNS = { layout: 'sns', schema: { properties: { tenant: {}, body: schema } } };

/** The bar is the cursor. */
const at = (marked, options) => complete(marked.replace('|', ''), marked.indexOf('|'), options);
const bare = (marked, options, path) =>
  completePattern(marked.replace('|', ''), marked.indexOf('|'), scopeOf(options), path);
const labelsOf = (completions) => completions.map(({ label }) => label).join(' ');

test.each([
  ['{|', '"color" "qty" "gift" "retry-count" "data" "$or"'],
  ['{"color": ["red"], "qty": [1], |}', '"gift" "retry-count" "data" "$or"'],
  ['{"c|', '"color"'],
  ['{colour|', '"color"'],
  ['{"data": {"|', '"total" "items" "$or"'],
  ['{"data.|', '"data.total" "data.items"'],
  ['{"data.items": {"s|', '"sku"'],
  ['{"$or": [{"qty": [1]}, {"g|', '"gift"'],
  ['{"color": [|', `"red" "green" "it's"`],
  ['{"color": ["red", "|', `"green" "it's"`],
  ['{"data": {"items": {"sku": [|]}}}', '"a" "b"'],
  ['{"gift": [|', 'true false'],
  ['{"qty": [{|', '"anything-but" "numeric" "exists"'],
  ['{"color": [{"p|', '"prefix"'],
  ['{"color": [{"prefix": "r", |', ''],
  ['{"color": [{"prefix": {|', '"equals-ignore-case"'],
  ['{"color": [{"anything-but": {|', '"prefix" "suffix" "equals-ignore-case" "wildcard"'],
  ['{"color": [{"anything-but": ["red", |', `"green" "it's"`],
  ['{"qty": [{"exists": |', 'true false'],
  ['{"qty": [{"numeric": [|', '">" ">=" "=" "<" "<="'],
  ['{"qty": [{"numeric": [">", |', ''],
  ['{"qty": [{"numeric": [">", 0, "|', '"<" "<="'],
  ['{"color"|', ''],
  ['{"color": |', ''],
  ['{"color": ["red"|', ''],
  ['{"x": ["{[\\""], "q|', '"qty"'],
  ['{"x: [1],\n"y": [1], "q|', '"qty"'],
  ['|', ''],
])('%s', (marked, labels) => {
  expect(labelsOf(bare(marked, FLAT))).toBe(labels);
  expect(labelsOf(at(`{"any": ["gift", {"eventBridge": ${marked}`, FLAT))).toBe(labels);
});

test.each([
  ['{"co|": ["red"]}', '{"color": ["red"]}'],
  ['{"co|lr": ["red"]}', '{"color": ["red"]}'],
  ['{co|: ["red"]}', '{"color": ["red"]}'],
  ['{"color": ["gr|]}', '{"color": ["green"]}'],
  ['{"color": ["gr|, "red"]}', '{"color": ["green", "red"]}'],
  ['{"color": ["gr|], "qty": [1]}', '{"color": ["green"], "qty": [1]}'],
  ['{"qty": [{"exists": f|}]}', '{"qty": [{"exists": false}]}'],
])('the first completion of %s gives %s', (marked, wanted) => {
  const [{ label, span }] = bare(marked, FLAT);
  const text = marked.replace('|', '');
  expect(text.slice(0, span.start) + label + text.slice(span.end)).toBe(wanted);
  expect(validate({ eventBridge: wanted }, FLAT)).toEqual([]);
});

test('a policy on the body has the keys of the body', () => {
  expect(labelsOf(bare('{"c|', SNS, ['body']))).toBe('"color"');
  expect(labelsOf(at('{"FilterPolicy": {"c|"}, "FilterPolicyScope": "MessageBody"}', SNS))).toBe(
    '"color"',
  );
  expect(labelsOf(at('{"FilterPolicy": {"t|', SNS))).toBe('"tenant"');
});

test('without a schema, the keys are those that the service gives every message', () => {
  expect(labelsOf(at('{"eventBridge": {"d|', { layout: 'json' }))).toBe('"detail-type" "detail"');
  const ofLambda = '{"FilterCriteria": {"Filters": [{"Pattern": {"dyn|';
  expect(labelsOf(at(ofLambda, { layout: 'lambda' }))).toBe('"dynamodb"');
});
