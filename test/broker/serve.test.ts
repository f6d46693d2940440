import { once } from 'node:events';
import { connect as connectSocket } from 'node:net';
import { acceptFilters, confirmFilters, receiveRaw, toFilterSet } from 'filtc/broker';
import rhea from 'rhea';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect, drainWith, until } from '../support/client.js';
import { conformance } from '../support/conformance.js';
import { withProperties } from '../support/encoder.js';
import { filtc, scratch } from '../support/scratch.js';
import { startServer } from '../support/server.js';

const described = rhea.types.wrap_described;
const colored = (...colors) =>
  colors.map((color) => ({ body: color, application_properties: { color } }));
const MANUAL = { autoaccept: false };

let server, client;

beforeAll(async () => {
  const flags =
    '--max-message-bytes 600000 --plain-queue plain --on-failure copying=copy --on-failure moving=move';
  server = await startServer(flags.split(' '));
  client = await connect(server.port);
});

afterAll(() => client.close());

const drain = (source, via = client) => drainWith(via, source);
const drainBodies = async (...args) => (await drain(...args)).map(({ body }) => body);

test('it offers the capabilities, and echoes filters under their own keys', async () => {
  const filter = {
    mine: described("color = 'red'", 'amqp:sql-filter'),
    other: described({ subject: null }, 0x173),
  };
  const { receiver } = await client.receive({ address: 'echo', filter });
  expect(Object.keys(receiver.source.filter)).toEqual(['mine', 'other']);
  confirmFilters(receiver, filter);
  for (const offered of [client.connection.offered_capabilities, receiver.offered_capabilities]) {
    expect(offered).toEqual(
      expect.arrayContaining([
        'AMQP_FILTEX_SQL_V1_0',
        'AMQP_FILTEX_GROUP_V1_0',
        'APACHE.ORG:SELECTOR',
      ]),
    );
  }
});

test('every family of filter selects as the conformance cases say', async () => {
  for (const [index, { filter, encoded, expect: wanted }] of conformance(
    'rules-structured',
  ).valid.entries()) {
    await client.send(`family${index}`, encoded);
    expect(
      await drain({ address: `family${index}`, filter: toFilterSet(filter) }),
      JSON.stringify(filter),
    ).toHaveLength(wanted === 'T' ? 1 : 0);
  }
});

const many = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`f${index}`, described('a = 1', 0x120)]),
  );

test.each([
  [
    { filter: { ok: described('a', 0x120), bad: described('a == 1', 0x120) } },
    'amqp:invalid-field',
    'At bad.sql',
  ],
  [{ filter: { f: described(5, 0x120) } }, 'amqp:invalid-field', 'Expected a string'],
  [{ filter: { f: described('a', 'acme:filter') } }, 'amqp:not-implemented', 'acme:filter'],
  [
    { filter: { f: described(`a = '${'é'.repeat(17_000)}'`, 0x120) } },
    'amqp:resource-limit-exceeded',
    '32768',
  ],
  [{ filter: many(33) }, 'amqp:resource-limit-exceeded', '33 filters'],
  [{ address: 'plain', filter: toFilterSet('a') }, 'amqp:not-implemented', 'switched off'],
  [{ address: 'topic://t', durable: 2 }, 'amqp:not-implemented', 'durable'],
  [{ dynamic: true }, 'amqp:not-implemented', 'dynamic'],
])('refusal %# detaches that link alone', async (source, condition, words) => {
  const { receiver } = await client.receive({ address: 'q', ...source });
  await until(() => receiver.error);
  expect([receiver.error.condition, receiver.error.description, receiver.source.address]).toEqual([
    condition,
    expect.stringContaining(words),
    undefined,
  ]);
  expect(client.connection.is_open()).toBe(true);
});

test('filters at the limits are accepted', async () => {
  for (const filter of [many(32), { f: described(`a = '${'a'.repeat(32_762)}'`, 0x120) }]) {
    expect(await drain({ address: 'limits', filter })).toEqual([]);
  }
});

test('a message goes out byte for byte, but for its delivery count after a disconnect', async () => {
  const bytes = Buffer.concat([
    withProperties(['char', '7300000061'], ['big', '81 0020000000000001']),
    Buffer.from('005375b0000493e0', 'hex'),
    Buffer.alloc(300_000, 7),
  ]);
  await client.send('exact', [bytes]);
  const copies = [];
  while (copies.length < 2) {
    const raw = await connect(server.port);
    receiveRaw(raw.connection, Infinity);
    const { messages } = await raw.receive('exact', MANUAL);
    copies.push((await until(() => messages.length > 0 && messages))[0]);
    raw.connection.socket.destroy();
  }
  expect(copies[0].equals(bytes) && copies[1].subarray(-bytes.length).equals(bytes)).toBe(true);
  expect(rhea.message.decode(copies[1]).delivery_count).toBe(1);
});

test('outcomes reach the queue, even just before a detach', async () => {
  await client.send('outcomes', colored('accepted', 'released', 'rejected', 'modified', 'last'));
  const { receiver, deliveries } = await client.receive('outcomes', {
    ...MANUAL,
    credit_window: 0,
  });
  receiver.add_credit(5);
  await until(() => deliveries.length === 5);
  for (const [index, settle] of [
    (d) => d.accept(),
    (d) => d.release(),
    (d) => d.reject(),
    (d) => d.modified({ delivery_failed: true }),
  ].entries()) {
    settle(deliveries[index]);
    await new Promise(setImmediate);
  }
  deliveries[4].accept();
  receiver.close();
  expect(
    (await drain('outcomes')).map(({ body, delivery_count }) => [body, delivery_count]),
  ).toEqual([
    ['released', undefined],
    ['modified', 1],
  ]);
});

test('one message that stays unsettled does not block thousands behind it', async () => {
  await client.send('held', colored('kept', ...Array(3000).fill('blue')));
  const holder = await connect(server.port, { session_buffer_size: 10_000 });
  const { receiver, messages } = await holder.receive('held', MANUAL);
  receiver.on('message', ({ message, delivery }) => message.body === 'blue' && delivery.accept());
  await until(() => messages.length === 3001);
  holder.close();
});

test('a sender and a receiver may have one name', async () => {
  const raw = await connect(server.port);
  const { messages } = await raw.receive('twins', { name: 'same' });
  // rhea's client would confuse the two itself, unless the first is filed under another key.
  const { links } = raw.connection.session_policy.get_session();
  [links.first, links.same] = [links.same, undefined];
  raw.connection
    .open_sender({ target: 'twins', name: 'same' })
    .on('sendable', ({ sender }) => messages.length === 0 && sender.send({ body: 1 }));
  await until(() => messages.length > 0);
  expect(messages[0].body).toBe(1);
  raw.close();
});

test.each([0, 1])(
  'messages beyond a full session window stay in the queue (settle mode %i)',
  async (mode) => {
    await client.send(`narrow${mode}`, colored(...Array(50).fill('red')));
    const narrow = await connect(server.port, { session_buffer_size: 10 });
    const { receiver, deliveries } = await narrow.receive(`narrow${mode}`, {
      ...MANUAL,
      snd_settle_mode: mode,
    });
    await until(() => deliveries.length === 10);
    expect(await drain(`narrow${mode}`)).toHaveLength(40);
    deliveries.forEach((delivery) => delivery.accept());
    receiver.close();
    await client.send('after', colored('next'));
    expect(await drainBodies('after', narrow)).toEqual(['next']);
    narrow.close();
  },
);

test('a topic fans out by filter, and no-local holds on topics and queues', async () => {
  const noLocal = { 'no-local': described([], 0x468c00000003) };
  const other = await connect(server.port);
  const subscribers = await Promise.all([
    client.receive({ address: 'topic://news', filter: toFilterSet("color <> 'blue'") }),
    client.receive({ address: 'news', capabilities: 'topic' }),
    client.receive({ address: 'topic://news', filter: noLocal }),
  ]);
  await client.send('topic://news', colored('red', 'blue'));
  await other.send('topic://news', colored('green'));
  await until(() => subscribers.every(({ bodies }) => bodies().includes('green')));
  expect(subscribers.map(({ bodies }) => bodies())).toEqual([
    ['red', 'green'],
    ['red', 'blue', 'green'],
    ['green'],
  ]);
  await client.send('local', colored('mine'));
  await other.send('local', colored('theirs'));
  expect(await drainBodies({ address: 'local', filter: noLocal })).toEqual(['theirs']);
  other.close();
});

test.each([
  ['ignoring', [], ['red']],
  ['copying', ['red'], ['red']],
  ['moving', ['red'], []],
])('failures on the queue %s', async (address, failed, left) => {
  await client.send(address, colored('red'));
  expect(await drain({ address, filter: toFilterSet('color > 1') })).toEqual([]);
  expect([await drainBodies(`${address}.failed`), await drainBodies(address)]).toEqual([
    failed,
    left,
  ]);
});

test('an oversized message is rejected, and its neighbours are not', async () => {
  expect(
    await client.send('sizes', [{ body: 1 }, { body: Buffer.alloc(700_000) }, { body: 2 }]),
  ).toEqual(['accepted', 'rejected', 'accepted']);
  expect(await drainBodies('sizes')).toEqual([1, 2]);
});

test.each([
  ['text', Buffer.from('GET / HTTP/1.1\r\n\r\n').toString('hex')],
  ['a huge frame', '414d515000010000 ffffffff02000000'],
  ['an unknown performative', '414d515000010000 0000000c02000000 00537f45'],
  ['four billion nulls', '414d515000010000 0000001502000000 005310 f000000005ffffffff40'],
])('garbage (%s) ends that connection only', async (_, hex) => {
  const socket = connectSocket(server.port, '127.0.0.1')
    .on('error', () => {})
    .resume();
  socket.write(Buffer.from(hex.replaceAll(' ', ''), 'hex'));
  await new Promise((resolve) => socket.on('close', resolve));
  expect(await client.send('alive', colored('red'))).toEqual(['accepted']);
});

test('a full store withholds credit until messages are consumed', async () => {
  const small = await startServer(['--max-store-bytes', '20000']);
  const user = await connect(small.port);
  const sender = user.connection.open_sender('q');
  let [sent, accepted] = [0, 0];
  const sendOne = () =>
    sent === accepted &&
    sender.sendable() &&
    sent < 100 &&
    sender.send({ body: Buffer.alloc(1000, ++sent) });
  sender.on('sendable', sendOne).on('accepted', () => (accepted++, sendOne()));
  await until(() => accepted > 10 && !sender.sendable());
  await drain('other', user);
  expect([accepted < 40, sender.sendable()]).toEqual([true, false]);
  const { messages } = await user.receive('q');
  await until(() => messages.length === 100);
  expect(await small.stop('SIGTERM')).toEqual([0, null]);
});

test('after kill -9 under load, every accepted and unconsumed message is there', async () => {
  const flags = ['--data', scratch()];
  const first = await startServer(flags);
  expect(filtc(['serve', '--port', '0', ...flags])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`in use by process ${first.child.pid}`),
  });
  const user = await connect(first.port);
  const consumed = await user.receive({ address: 'q', filter: toFilterSet('n % 2 = 0') });
  const sender = user.connection.open_sender('q');
  const accepted = [];
  let sent = 0;
  sender.on('accepted', ({ delivery }) => accepted.push(Number(delivery.tag)));
  sender.on('sendable', () => {
    while (sender.sendable()) sender.send({ body: sent, application_properties: { n: sent++ } });
  });
  await until(() => accepted.length > 300);
  await first.stop('SIGKILL');
  const second = await startServer(flags);
  const reader = await connect(second.port);
  const kept = [...(await drainBodies('q', reader)), ...(await drainBodies('q', reader))];
  const found = new Set([...kept, ...consumed.bodies()]);
  expect(accepted.filter((body) => !found.has(body))).toEqual([]);
  expect(await second.stop('SIGTERM')).toEqual([0, null]);
  expect(await drain('q', await connect((await startServer(flags)).port))).toEqual([]);
});

test('another host needs credentials, and credentials are checked', async () => {
  expect(filtc(['serve', '--port', '0', '--host', 'host.invalid'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('FILTC_PASSWORD'),
  });
  const { port } = await startServer([], { FILTC_USERNAME: 'user', FILTC_PASSWORD: 'secret' });
  (await connect(port, { username: 'user', password: 'secret' })).close();
  for (const login of [{ username: 'user', password: 'wrong' }, { username: 'anonymous' }, {}]) {
    const connection = rhea
      .create_container()
      .on('error', () => {})
      .on('protocol_error', () => {})
      .connect({ host: '127.0.0.1', port, reconnect: false, ...login });
    const outcome = await new Promise((resolve) =>
      ['connection_open', 'connection_error', 'disconnected'].forEach((event) =>
        connection.on(event, () => resolve(event)),
      ),
    );
    expect(outcome).not.toBe('connection_open');
  }
});

test('any rhea server can negotiate filters, and claim its own', async () => {
  const host = rhea.create_container();
  let filter;
  host.on(
    'sender_open',
    ({ sender }) => (filter = acceptFilters(sender, { layout: 'rhea', claims: ['acme:offset'] })),
  );
  const listener = host.listen({ host: '127.0.0.1', port: 0 });
  await once(listener, 'listening');
  const user = await connect(listener.address().port);
  const sent = { from: described(5, 'acme:offset'), ...toFilterSet("color = 'red'") };
  confirmFilters((await user.receive({ address: 'q', filter: sent })).receiver, sent);
  expect([colored('red', 'blue').map(filter.test), Object.keys(filter.claimed)]).toEqual([
    [true, false],
    ['from'],
  ]);
  user.close();
  listener.close();
});
