import { once } from 'node:events';
import { compile } from 'filtc';
import { confirmFilters, toFilterSet } from 'filtc/broker';
import rhea from 'rhea';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect, until } from '../support/client.js';
import { AGREEING, DIFFERING, MESSAGES, REFUSED } from '../support/rabbitmq-cases.js';
import { startRabbitMq } from '../support/rabbitmq.js';

const STREAM = '/queues/samples';
const { wrap_described, wrap_symbol } = rhea.types;
const FROM_START = {
  'rabbitmq:stream-offset-spec': wrap_described(
    wrap_symbol('first'),
    'rabbitmq:stream-offset-spec',
  ),
};

const encoded = MESSAGES.map((message, body) => rhea.message.encode({ ...message, body }));
const indexes = encoded.map((_, index) => index);

let rabbit, client;

beforeAll(async () => {
  rabbit = await startRabbitMq({ samples: 'stream' });
  client = await connect(rabbit.port, { username: 'guest', password: 'guest' });
  await client.send(STREAM, encoded);
  const { bodies } = await client.receive({ address: STREAM, filter: FROM_START });
  await until(() => bodies().length === encoded.length);
});

afterAll(async () => {
  client?.close();
  await rabbit?.stop();
});

/** Text goes as it was written. */
async function atBroker(filter) {
  const sent =
    typeof filter === 'string'
      ? { 'sql-filter': wrap_described(filter, 0x120) }
      : toFilterSet(filter);
  const source = { address: STREAM, filter: { ...FROM_START, ...sent } };
  const { receiver, bodies } = await client.receive(source, { credit_window: 0 });
  receiver.add_credit(100);
  receiver.drain_credit();
  await once(receiver, 'receiver_drained');
  receiver.close();
  return { confirm: () => confirmFilters(receiver, sent), delivered: bodies() };
}

function matchedByUs(filter, options = {}) {
  const { test: matches } = compile(filter, { layout: 'wire', ...options });
  return indexes.filter((index) =>
    matches(options.layout ? rhea.message.decode(encoded[index]) : encoded[index]),
  );
}

test.each(REFUSED)('RabbitMQ drops %o', async (filter) => {
  const { confirm, delivered } = await atBroker(filter);
  expect(confirm).toThrow('does not enforce');
  expect(delivered.length).toBeGreaterThan(0);
});

test.each(DIFFERING)('RabbitMQ answers otherwise for %o', async (filter) => {
  const { confirm, delivered } = await atBroker(filter);
  confirm();
  expect(delivered).not.toEqual(matchedByUs(filter));
});

test.each(AGREEING)('RabbitMQ agrees on %o', async (filter) => {
  const { confirm, delivered } = await atBroker(filter);
  confirm();
  expect(delivered).toEqual(matchedByUs(filter));
  expect(delivered.length).toBeGreaterThan(0);
});

test('RabbitMQ has no JMSPriority', async () => {
  const ofSelector = matchedByUs('JMSPriority > 4', { dialect: 'jms', layout: 'rhea' });
  expect(ofSelector).toHaveLength(1);
  expect((await atBroker('JMSPriority > 4')).delivered).toEqual([]);
  expect((await atBroker('h.priority > 4')).delivered).toEqual(ofSelector);
});

test.each(['n = 4', { applicationProperties: { n: 4 } }])(
  'RabbitMQ does not read text as a number for %o',
  async (filter) => {
    const { delivered } = await atBroker(filter);
    const coerced = matchedByUs(filter, { layout: 'rhea', coerce: { n: 'number' } });
    const missed = coerced.filter((index) => !delivered.includes(index));
    expect(missed.map((index) => MESSAGES[index].application_properties.n)).toEqual(['4']);
  },
);
