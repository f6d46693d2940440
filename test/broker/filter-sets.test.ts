import { once } from 'node:events';
import { compile } from 'filtc';
import { confirmFilters, fromFilterSet, toFilterSet } from 'filtc/broker';
import rhea from 'rhea';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { conformance, resultLetter } from '../support/conformance.js';

const described = rhea.types.wrap_described;
const host = rhea.create_container();
let server, connection, reply;

beforeAll(async () => {
  server = host.listen({ host: '127.0.0.1', port: 0 });
  host.on('sender_open', ({ sender }) =>
    sender.set_source({ address: 'q', filter: reply(sender.source.filter) }),
  );
  await once(server, 'listening');
  connection = rhea
    .create_container()
    .connect({ host: '127.0.0.1', port: server.address().port, reconnect: false });
});

afterAll(() => {
  connection.close();
  server.close();
});

/** Attaches over a socket, and gives the filter set as the server saw it. */
async function attach(filter, echo = (seen) => seen) {
  let seen;
  reply = (set) => echo((seen = set));
  const receiver = connection.open_receiver({ source: { address: 'q', filter } });
  await once(receiver, 'receiver_open');
  return { seen, receiver };
}

test('every conformance filter means the same after a trip over a link', async () => {
  for (const { filter, encoded, expect: wanted } of conformance('rules-structured').valid) {
    const sent = toFilterSet(filter);
    const { seen, receiver } = await attach(sent);
    const result = compile(fromFilterSet(seen), { layout: 'wire' }).evaluate(encoded[0]);
    expect(resultLetter(result), JSON.stringify(filter)).toBe(wanted.replace('X', 'U'));
    confirmFilters(receiver, sent);
  }
});

test('references keep their exact values', async () => {
  const filter = {
    applicationProperties: {
      big: 2n ** 64n - 1n,
      low: -(2n ** 60n),
      half: 0.5,
      huge: 1e300,
      at: new Date(5),
      bin: Buffer.from([1]),
    },
  };
  const { seen } = await attach(toFilterSet(filter));
  expect(String(compile(fromFilterSet(seen)))).toBe(String(compile(filter)));
});

test('filters go out under the keys that brokers expect, in canonical text', () => {
  const set = toFilterSet(
    { all: ['a = @n or b', { sql: 'c' }, { jms: 'd' }, { properties: { to: 'q' } }] },
    { params: { n: 1 } },
  );
  expect(Object.keys(set)).toEqual(['sql-filter', 'jms-selector', 'amqp:properties-filter']);
  expect(set['sql-filter'].value).toBe('(a = 1 OR b) AND (c)');
  expect(Object.keys(toFilterSet('a = 1', { dialect: 'jms' }))).toEqual(['jms-selector']);
});

test('descriptors may be symbols or codes, under any key', async () => {
  const { seen } = await attach({
    mine: described('a = 1', 'amqp:sql-filter'),
    other: rhea.filter.selector('b = 2')['jms-selector'],
    none: null,
  });
  expect(fromFilterSet(seen)).toEqual({ all: [{ sql: 'a = 1' }, { jms: 'b = 2' }] });
  expect(fromFilterSet(undefined)).toBe(true);
});

test("no-local is the negation of the host's own test, whatever its value", async () => {
  const { seen } = await attach({ 'no-local': described('NoLocalFilter{}', 0x468c00000003) });
  const filter = compile(fromFilterSet(seen, { local: { messageAnnotations: { origin: 'me' } } }));
  expect([{ message_annotations: { origin: 'me' } }, {}].map(filter.test)).toEqual([false, true]);
  expect(() => fromFilterSet(seen)).toThrow('unsupported-filter');
});

test.each([
  [{ x: described('a', 'acme:filter') }, 'unsupported-filter'],
  [{ x: described([described('a', 0x999)], 0x100) }, 'At x[0]'],
  [{ x: 'a = 1' }, 'described value'],
  [{ ['__proto__']: described('a = 1', 0x120) }, '__proto__'],
])('nothing is dropped silently: %#', async (set, complaint) => {
  const { seen } = await attach(set, () => ({}));
  expect(() => fromFilterSet(seen)).toThrow(complaint);
});

test.each([
  ['drops', () => undefined],
  ['changes', () => toFilterSet('a = 2')],
])('a client notices a broker that %s its filter', async (_, echo) => {
  const sent = toFilterSet('a = 1');
  const { receiver } = await attach(sent, echo);
  expect(() => confirmFilters(receiver, sent)).toThrow('"sql-filter"');
});

test('JSON text can be sent, and an integer that rhea rounds is still confirmed', async () => {
  const sent = toFilterSet('{"applicationProperties":{"id":9007199254740993}}');
  const { receiver } = await attach(sent);
  expect(() => confirmFilters(receiver, sent)).not.toThrow();
});
