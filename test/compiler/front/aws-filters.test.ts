import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findMessage } from '../../../compiler/exports/analysis.js';
import { compile, compileRules, FilterIndex } from '../../../compiler/exports/index.js';

const base64 = (payload) =>
  Buffer.from(
    typeof payload === 'string' || Buffer.isBuffer(payload) ? payload : JSON.stringify(payload),
  ).toString('base64');
const criteria = (...patterns) => ({
  FilterCriteria: { Filters: patterns.map((pattern) => ({ Pattern: JSON.stringify(pattern) })) },
});

/** Every way to run a filter must agree. */
function answer(definition, layout, message) {
  const index = new FilterIndex({ layout });
  index.add('it', definition);
  const filter = compile(definition, { layout });
  const answers = [
    filter.test(message),
    compile(definition, { layout, backend: 'interpreter' }).test(message),
    compile(String(filter), { layout }).test(message),
    compileRules({ it: definition, none: false }, { layout }).first(message) === 'it',
    index.match(message).length === 1,
    filter.explain(message).result === true,
  ];
  expect(answers).toEqual(answers.map(() => answers[0]));
  return answers[0];
}

describe('a policy on attributes', () => {
  const text = (StringValue, DataType = 'String') => ({ DataType, StringValue });
  const BINARY = { DataType: 'Binary', BinaryValue: Buffer.from('x') };

  test.each([
    [{ tier: ['gold'] }, { tier: text('gold') }, true],
    [{ tier: ['gold'] }, { Tier: text('gold') }, false],
    [{ tier: ['gold'] }, { tier: text('["tin","gold"]', 'String.Array') }, true],
    [
      { tier: [{ 'anything-but': ['tin'] }] },
      { tier: text('["tin","gold"]', 'String.Array') },
      true,
    ],
    [{ tier: [null, { 'anything-but': 'tin' }] }, {}, false],
    [{ n: [{ numeric: ['>', 1, '<=', 301.5] }] }, { n: text('3.015e2', 'Number') }, true],
    [{ n: [{ numeric: ['>', 1] }] }, { n: text('5') }, false],
    [{ n: ['5'] }, { n: text('5', 'Number') }, false],
    [{ 'a.b': ['x'] }, { 'a.b': text('x') }, true],
    [{ body: ['x'] }, { body: text('x') }, true],
    [{ $or: [{ a: ['x'] }, { b: ['x'] }], c: ['x'] }, { b: text('x'), c: text('x') }, true],
    [{ a: [{ exists: false }] }, { b: text('x') }, true],
    [{ a: [{ exists: false }] }, {}, false],
    [{ a: [{ exists: false }] }, undefined, false],
    [{ a: [{ exists: false }] }, { a: BINARY, b: text('x') }, true],
    [{ a: [{ exists: true }] }, { a: BINARY }, false],
    [{ a: [{ 'anything-but': 'x' }] }, { a: BINARY }, false],
    [{}, undefined, true],
  ])('%j on %j gives %s', (FilterPolicy, MessageAttributes, expected) => {
    const message = { Message: '{"tier":"gold"}', MessageAttributes };
    expect(answer({ FilterPolicy }, 'sns', message)).toBe(expected);
    expect(answer({ FilterPolicy: JSON.stringify(FilterPolicy) }, 'sns', message)).toBe(expected);
  });

  test('names only the fields that were written', () => {
    expect(compile({ FilterPolicy: { a: [{ exists: false }] } }, { layout: 'sns' }).fields).toEqual(
      ['a'],
    );
  });

  test('has examples that SNS could deliver', () => {
    const [absent, there] = [false, true].map((exists) => ({ FilterPolicy: { a: [{ exists }] } }));
    const ask = (query) => findMessage(query, { layout: 'sns' });
    expect(answer(absent, 'sns', ask({ matches: [absent] }).message)).toBe(true);
    const other = { FilterPolicy: { b: ['x'] } };
    expect(ask({ matches: [other], misses: [absent, there] }).verdict).toBe('none');
    expect(ask({ misses: [absent, there] }).verdict).toBe('found');
  });
});

test.each([
  [{ order: { total: [{ numeric: ['>', 5] }] } }, '{"order":{"total":6}}', true],
  [{ 'order.kind': ['a'] }, '{"order":[[{"kind":"a"}]]}', true],
  [{ tier: ['gold'] }, '{}', false],
  [{ a: [{ exists: false }] }, '{"b":1}', true],
  [{ a: [{ exists: false }] }, 'plain text', false],
  [{ a: [{ exists: false }] }, '"text"', false],
  [{ a: [1] }, '{"a":1', false],
])('a policy on the body, %j, on %s gives %s', (FilterPolicy, Message, expected) => {
  const definition = { FilterPolicy, FilterPolicyScope: 'MessageBody' };
  const MessageAttributes = { tier: { Type: 'String', Value: 'gold' } };
  expect(answer(definition, 'sns', { Message, MessageAttributes })).toBe(expected);
  expect(answer(definition, 'sns', { Sns: { Message, MessageAttributes } })).toBe(expected);
});

describe("Lambda's criteria", () => {
  const sqs = (body) => ({
    messageId: 'm',
    body: typeof body === 'string' ? body : JSON.stringify(body),
    messageAttributes: { tier: { stringValue: 'gold', dataType: 'String' } },
    eventSource: 'aws:sqs',
  });
  const kinesis = (data) => ({
    kinesis: { partitionKey: 'p', data: base64(data) },
    eventSource: 'aws:kinesis',
  });
  const kafka = (value, key = 'k') => ({
    topic: 't',
    partition: 0,
    key: key && base64(key),
    value: base64(value),
    headers: [],
  });
  const mq = (data) => ({ redelivered: false, data: base64(data) });
  const dynamo = { eventName: 'INSERT', dynamodb: { NewImage: { n: { N: '7' } } } };
  const GOOD = { rating: [{ numeric: ['>', 3] }] };

  test.each([
    [{ body: GOOD }, sqs({ rating: 4 }), true],
    [{ body: GOOD }, sqs({ rating: 3 }), false],
    [{ body: GOOD }, sqs('rating'), false],
    [{ data: GOOD }, sqs({ rating: 4 }), false],
    [{ body: [{ prefix: 'ping' }] }, sqs('ping 1'), true],
    [{ body: [{ 'anything-but': 'ping' }] }, sqs({ a: 1 }), false],
    [{ body: { a: [{ exists: false }] } }, sqs({ b: 1 }), true],
    [{ body: { a: [{ exists: false }] } }, sqs('ping'), false],
    [{ messageAttributes: { tier: { stringValue: ['gold'] } } }, sqs('ping'), true],
    [
      { data: GOOD, partitionKey: ['p'], eventSource: ['aws:kinesis'] },
      kinesis({ rating: 4 }),
      true,
    ],
    [{ data: GOOD }, { partitionKey: 'p', data: base64({ rating: 4 }) }, true],
    [{ data: { city: ['Zürich'] } }, kinesis({ city: 'Zürich' }), true],
    [{ data: GOOD }, kinesis('ping'), false],
    [{ data: { a: [{ exists: false }] } }, kinesis('ping'), false],
    [{ body: GOOD }, kinesis({ rating: 4 }), false],
    [{ data: GOOD }, { kinesis: { data: '%%%' } }, false],
    [{ eventName: ['INSERT'], dynamodb: { NewImage: { n: { N: ['7'] } } } }, dynamo, true],
    [{ dynamodb: { NewImage: { n: { N: [{ numeric: ['>', 1] }] } } } }, dynamo, false],
    [{ value: GOOD, key: ['k'] }, kafka({ rating: 4 }), true],
    [{ value: GOOD }, kafka({ rating: 3 }), false],
    [{ key: { id: [1] } }, kafka('x', { id: 1 }), true],
    [{ key: ['k'] }, kafka('x', null), false],
    [{ value: GOOD, topic: ['t'] }, kafka('ping'), true],
    [{ value: GOOD, topic: ['u'] }, kafka('ping'), false],
    [{ value: ['ping'] }, kafka({ a: 1 }), true],
    [{ value: ['ping'] }, kafka(Buffer.of(0xff)), true],
    [{ value: ['ping'] }, kafka('pong'), false],
    [{ data: GOOD }, mq({ rating: 3 }), false],
    [{ data: GOOD }, mq('ping'), true],
    [{ data: [{ prefix: 'pi' }] }, mq('ping'), true],
    [
      { value: [{ exists: false }] },
      { eventSource: 'aws:kafka', records: { 't-0': [kafka('x')] } },
      false,
    ],
    [{ body: [{ exists: false }] }, { Records: [sqs('x')] }, false],
  ])('%j on %j gives %s', (pattern, record, expected) => {
    expect(answer(criteria(pattern), 'lambda', record)).toBe(expected);
  });

  test('take what any filter does, or everything without one', () => {
    const either = criteria({ body: { a: [1] } }, { body: { b: [1] } });
    expect([{ b: 1 }, { c: 1 }].map((body) => answer(either, 'lambda', sqs(body)))).toEqual([
      true,
      false,
    ]);
    expect(
      answer({ FilterCriteria: JSON.stringify(either.FilterCriteria) }, 'lambda', sqs({ a: 1 })),
    ).toBe(true);
    expect(answer({ FilterCriteria: {} }, 'lambda', sqs('x'))).toBe(true);
  });

  test('keep a long integer exact, and see a record that has been changed', () => {
    const { test: takes } = compile(
      { FilterCriteria: { Filters: [{ Pattern: '{"data":{"id":[9007199254740993]}}' }] } },
      { layout: 'lambda' },
    );
    const record = mq('{"id":9007199254740993}');
    expect(takes(record)).toBe(true);
    expect(takes(Object.assign(record, mq('{"id":9007199254740992}')))).toBe(false);
  });

  test('SQL reads a record as they do', () => {
    const options = { dialect: 'event', layout: 'lambda' };
    const filter = compile("body.rating > 3 OR value.rating > 3 AND topic = 't'", options);
    expect(filter.warnings).toEqual([]);
    expect(
      [sqs({ rating: 4 }), kafka({ rating: 4 }), kafka({ rating: 3 })].map(filter.test),
    ).toEqual([true, true, false]);
  });

  test('on a payload of JSON, answer as the pattern does on the payload alone', () => {
    const key = fc.constantFrom('a', 'b', 'a.b');
    const leaf = fc.constantFrom(1, 'x', 'é', null, true);
    const { object } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        leaf,
        fc.array(tie('value'), { maxLength: 2 }),
        tie('object'),
      ),
      object: fc.dictionary(key, tie('value'), { noNullPrototype: true }),
    }));
    const tests = fc.array(
      fc.oneof(leaf, fc.constantFrom({ exists: true }, { exists: false }, { 'anything-but': 'x' })),
      { minLength: 1, maxLength: 2 },
    );
    const flat = fc.dictionary(key, tests, { minKeys: 1 });
    const patterns = fc.dictionary(key, fc.oneof(tests, flat), { minKeys: 1 });
    fc.assert(
      fc.property(patterns, object, (pattern, payload) => {
        const expected = compile({ eventBridge: pattern }, { layout: 'flat' }).test(payload);
        const policy = { FilterPolicy: pattern, FilterPolicyScope: 'MessageBody' };
        expect([
          answer(criteria({ body: pattern }), 'lambda', sqs(payload)),
          answer(criteria({ data: pattern }), 'lambda', kinesis(payload)),
          answer(criteria({ value: pattern }), 'lambda', kafka(payload)),
          answer(policy, 'sns', { Message: JSON.stringify(payload) }),
        ]).toEqual([expected, expected, expected, expected]);
      }),
      { seed: 27, numRuns: 60 },
    );
  });
});

test.each([
  [
    { FilterPolicy: { order: { kind: ['a'] } } },
    'FilterPolicy.order.kind: SNS refuses a nested policy',
  ],
  [{ FilterPolicy: { a: 'x' } }, 'A key takes a list'],
  [{ FilterPolicy: '{' }, 'not valid JSON'],
  [{ FilterPolicy: { a: [1] }, FilterPolicyScope: 'Body' }, 'There is no such scope'],
  [{ FilterPolicy: { a: [1] }, FilterScope: 'MessageBody' }, 'has no key `FilterScope`'],
  [{ FilterPolicyScope: 'MessageBody' }, 'There is no `FilterPolicy`'],
  [{ FilterCriteria: { Filters: {} } }, 'Expected a list'],
  [{ FilterCriteria: { Filters: [{}] } }, 'has no `Pattern`'],
  [{ FilterCriteria: { body: [1] } }, 'has no key `body`'],
  [
    criteria({ body: ['a'] }, { eventSource: 'aws:sqs' }),
    'FilterCriteria.Filters[1].Pattern.eventSource',
  ],
])('%j is refused', (definition, words) => {
  expect(() => compile(definition, { layout: 'sns' })).toThrow(words);
});
