import { complete } from 'filtc';
import rhea from 'rhea';
import { expect, test } from 'vitest';
import { schemaSeenIn } from '../../../compiler/editor/seen-fields.js';
import { scopeOf } from '../../../compiler/options.js';

const BODY = JSON.stringify({ total: 5, items: [{ sku: 'a' }] });
const bytes = (text) => Buffer.from(text);
const AMQP = { application_properties: { color: 'red' }, body: BODY };
const ATTRIBUTES = { color: { DataType: 'String', StringValue: 'red' } };

function fieldsOffered(messages, options) {
  const schema = structuredClone(schemaSeenIn(messages, scopeOf(options)));
  return complete('', 0, { ...options, schema })
    .filter(({ kind, label }) => kind === 'field' && !/^(META|[hp]\.)/.test(label))
    .map(({ label, detail }) => `${label}: ${detail.replace(', optional', '')}`);
}

test.each([
  ['rhea', AMQP],
  ['wire', rhea.message.encode(AMQP)],
  ['service-bus', { applicationProperties: { color: 'red' }, body: JSON.parse(BODY) }],
  ['amqplib', { properties: { headers: { color: 'red' } }, content: bytes(BODY) }],
  ['kafka', { headers: { color: bytes('red') }, value: bytes(BODY) }],
  ['kafka-record', { message: { headers: { color: bytes('red') }, value: bytes(BODY) } }],
  ['confluent', { headers: [{ color: bytes('red') }], value: bytes(BODY) }],
  ['headers', { headers: new Headers({ color: 'red' }), body: BODY }],
  ['nats', { headers: new Map([['color', 'red']]), data: bytes(BODY) }],
  ['sqs', { MessageAttributes: ATTRIBUTES, Body: BODY }],
  [
    'sns',
    { Sns: { MessageAttributes: { color: { Type: 'String', Value: 'red' } }, Message: BODY } },
  ],
  ['lambda', { color: 'red', body: BODY }],
  ['flat', { color: 'red', body: JSON.parse(BODY) }],
  ['json', `{"color": "red", "body": ${BODY}}`],
])('the fields of %s are offered, with those of the body', (layout, message) => {
  expect(fieldsOffered([message], { layout, dialect: 'event' })).toEqual([
    'color: a string',
    'body: a map',
    'body.total: a number',
    'body.items: a list',
  ]);
});

test('a dialect that cannot see the body is not offered it', () => {
  expect(fieldsOffered([AMQP], {})).toEqual(['color: a string']);
});

test('a field has the type that a filter sees', () => {
  const options = { layout: 'kafka', coerce: { qty: 'number' } };
  expect(fieldsOffered([{ headers: { qty: bytes('5') } }], options)).toEqual(['qty: a number']);
});

test('a damaged message hides no field of another', () => {
  expect(fieldsOffered([null, '{"a": ', '{"b": true}'], { layout: 'json' })).toContain(
    'b: a boolean',
  );
  expect(schemaSeenIn([null, {}], scopeOf({ layout: 'kafka' }))).toBeUndefined();
});
