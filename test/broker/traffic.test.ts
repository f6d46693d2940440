/** No client, and no full queue, stops the others. */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { route, serve } from 'filtc/broker';
import rhea from 'rhea';
import { expect, onTestFinished, test } from 'vitest';
import { connect, drainWith, until } from '../support/client.js';
import { connectByFrames } from '../support/frame-client.js';
import { filtc, scratch } from '../support/scratch.js';
import { startServer } from '../support/server.js';

const MIB = 2 ** 20;
const range = (count) => Array.from({ length: count }, (_, index) => index);
const kilobyte = (n) => ({ message_id: n, body: Buffer.alloc(1000) });

const memoryOf = ({ pid }, kind) =>
  1024 * parseInt(readFileSync(`/proc/${pid}/status`, 'utf8').split(`${kind}:`)[1]);
const peakBytesOf = (child) => memoryOf(child, 'VmHWM');

/** Sends up to `count` messages, as fast as credit comes, on a connection of its own. */
async function flood(port, address, count) {
  const { connection } = await connect(port);
  const sender = connection.open_sender(address);
  const progress = { sent: 0, accepted: 0, sender };
  sender.on('accepted', () => progress.accepted++);
  sender.on('sendable', () => {
    while (progress.sent < Math.min(count, sender.delivery_count + sender.credit))
      sender.send(kilobyte(progress.sent++));
  });
  return progress;
}

async function fill(server, address, count = Infinity) {
  const progress = await flood(server.port, address, count);
  await until(() => server.output().includes(`${address} is full`), 10_000);
  await until(() => progress.accepted === progress.sent);
  return progress;
}

const STORES = [
  ['memory', () => []],
  ['disk', () => ['--data', scratch()]],
];
const startSmall = (flags) => startServer(['--max-store-bytes', '1000000', ...flags()]);

test.each(STORES)('a full queue in %s leaves room for others, and is logged', async (_, flags) => {
  const server = await startSmall(flags);
  const hog = await fill(server, 'hog', 1500);
  const client = await connect(server.port);
  expect(await client.send('other', range(50).map(kilobyte))).toHaveLength(50);
  expect([hog.accepted > 700, hog.accepted < 860]).toEqual([true, true]);
  expect(server.output()).not.toContain('has room again');
  const { messages } = await client.receive('hog');
  await until(() => messages.length === 1500);
  expect(messages.map(({ message_id }) => message_id)).toEqual(range(1500));
  expect(server.output()).toContain('hog has room again');
});

test.each(STORES)('a router empties a full queue in %s into another', async (_, flags) => {
  const server = await startSmall(flags);
  const { sender, accepted } = await fill(server, 'in');
  sender.close();
  const url = `amqp://127.0.0.1:${server.port}`;
  const router = route({ url, from: 'in', routes: { out: 'TRUE' }, unmatched: 'drop', log() {} });
  onTestFinished(router.close);
  await until(() => router.stats().done === accepted);
  const moved = await drainWith(await connect(server.port), 'out');
  expect(moved.map(({ message_id }) => message_id)).toEqual(range(accepted));
});

test('a consumer can put messages back into its own full queue, whatever else is full', async () => {
  const server = await startSmall(() => []);
  for (const address of ['retry', 'second', 'third']) await fill(server, address);
  const client = await connect(server.port);
  const sender = client.connection.open_sender('retry');
  const { receiver, deliveries } = await client.receive('retry', {
    autoaccept: false,
    credit_window: 0,
  });
  for (const round of range(20)) {
    receiver.add_credit(1);
    await until(() => deliveries.length > round && sender.sendable());
    sender.send(kilobyte(round));
    await once(sender, 'accepted');
    deliveries[round].accept();
  }
  expect(deliveries).toHaveLength(20);
});

test('many publishers together do not overshoot the limit', async () => {
  const server = await startSmall(() => []);
  const publishers = await Promise.all(range(20).map(() => flood(server.port, 'q', Infinity)));
  await until(() => server.output().includes('q is full'));
  await until(() => publishers.every(({ sender, accepted }) => accepted === sender.delivery_count));
  expect(publishers.reduce((sum, { accepted }) => sum + accepted, 0)).toBeLessThan(1000);
});

test('credit recovers after one large message', async () => {
  const server = await startServer(['--max-store-bytes', String(100 * MIB)]);
  const { connection } = await connect(server.port);
  const sender = connection.open_sender('q');
  const credits = [];
  sender.on('sendable', () => credits.push(sender.credit));
  for (const message of [{ body: Buffer.alloc(15 * MIB) }, ...range(600).map(kilobyte)]) {
    if (!sender.sendable()) await once(sender, 'sendable');
    sender.send(message);
    await once(sender, 'accepted');
  }
  expect(credits.at(-1)).toBeGreaterThan(250);
});

test('a large message for a hundred paused subscribers is held once', async () => {
  const server = await startServer();
  const subscribers = await Promise.all(range(100).map(() => connect(server.port)));
  const links = await Promise.all(subscribers.map(({ receive }) => receive('topic://large')));
  const client = await connect(server.port);
  await client.send('warm-up', [{ body: 1 }]);
  for (const { connection } of subscribers) connection.socket.pause();
  const before = peakBytesOf(server.child);
  await client.send('topic://large', [{ ttl: 600_000, body: Buffer.alloc(15 * MIB, 7) }]);
  expect(await drainWith(client, 'warm-up')).toHaveLength(1);
  expect(peakBytesOf(server.child) - before).toBeLessThan(150 * MIB);
  subscribers[0].connection.socket.resume();
  await until(() => links[0].messages.length === 1);
  expect(links[0].bodies()[0].equals(Buffer.alloc(15 * MIB, 7))).toBe(true);
});

test('a consumer that has stopped reading is sent little, and leaves the rest to others', async () => {
  const { port } = await startServer();
  const [stalled, client] = [await connect(port), await connect(port)];
  await client.send('q', Array(60).fill({ body: Buffer.alloc(MIB) }));
  await once(stalled.connection.open_receiver('q'), 'message');
  stalled.connection.socket.pause();
  expect((await drainWith(client, 'q')).length).toBeGreaterThan(40);
});

test('messages that a consumer never settles stay on disk, and not in memory', async () => {
  const flags = ['--data', scratch()];
  const first = await startServer(flags);
  const large = { first_acquirer: true, body: Buffer.alloc(4 * MIB) };
  await (await connect(first.port)).send('q', Array(75).fill(large));
  await first.stop('SIGTERM');
  const server = await startServer(flags);
  const { connection } = await connect(server.port);
  const seen = [];
  connection
    .open_receiver({ source: 'q', autoaccept: false })
    .on('message', ({ message, delivery }) => seen.push([message.first_acquirer, delivery]));
  await until(() => seen.length === 75);
  expect(memoryOf(server.child, 'RssAnon')).toBeLessThan(250 * MIB);
  // The broker cannot know who had them before it restarted.
  expect(seen.filter(([isFirst]) => isFirst)).toEqual([]);
  seen.forEach(([, delivery], index) => (index < 74 ? delivery.accept() : null));
  connection.close();
  await once(connection, 'connection_close');
  const left = await drainWith(await connect(server.port), 'q');
  expect(left.map(({ body, delivery_count }) => [body.length, delivery_count])).toEqual([
    [4 * MIB, 1],
  ]);
});

test('thousands of links on one narrow session all get their messages', async () => {
  const { port } = await startServer();
  const client = await connect(port, { session_buffer_size: 100 });
  const links = await Promise.all(range(2000).map(() => client.receive('topic://many')));
  await (await connect(port)).send('topic://many', [{ body: 1 }, { body: 2 }]);
  await until(() => links.every(({ messages }) => messages.length === 2));
  expect(new Set(links.map(({ bodies }) => bodies().join()))).toEqual(new Set(['1,2']));
});

/** Attaches and detaches a sender for each address, and gives the errors. */
async function visit(peer, addresses) {
  const errors = [];
  for (let done = 0; done < addresses.length; done += 5000) {
    const batch = addresses.slice(done, done + 5000);
    peer.socket.cork();
    for (const [handle, address] of batch.entries()) {
      peer.sendTo(handle, address, { name: `link${done + handle}` });
      peer.write('detach', { handle, closed: true });
    }
    peer.socket.uncork();
    const detaches = () => peer.received.filter(({ kind }) => kind === 'detach');
    await until(() => detaches().length === batch.length);
    errors.push(...detaches().flatMap(({ error }) => error?.description ?? []));
    peer.received.length = 0;
  }
  return errors;
}

test('short-lived addresses do not fill the limit', { timeout: 180_000 }, async () => {
  const { port } = await startServer(['--data', scratch()]);
  const client = await connect(port);
  await client.send('kept', [{ body: 1 }]);
  const names = range(100_001).map((n) => (n % 2 === 0 ? `queue${n}` : `topic://${n}`));
  expect(await visit(await connectByFrames(port), names)).toEqual([]);
  expect(await drainWith(client, 'kept')).toHaveLength(1);
});

test('a queue that empties and goes can be used again, with its failure policy', async () => {
  const { port } = await startServer(['--data', scratch(), '--on-failure', 'q=move']);
  const client = await connect(port);
  const filter = { f: rhea.types.wrap_described('n > 1', 'amqp:sql-filter') };
  for (const round of range(5)) {
    await client.send('q', [{ body: round, application_properties: { n: 'text' } }]);
    await drainWith(client, { address: 'q', filter });
    const failed = await client.receive('q.failed');
    await until(() => failed.messages.length > 0);
    expect(failed.bodies()).toEqual([round]);
    failed.receiver.close();
  }
});

test('senders that gave up on a full queue leave nothing behind', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const heap = () => (collect(), process.memoryUsage().heapUsed);
  const broker = await serve({ port: 0, maxStoreBytes: 1000, log() {} });
  onTestFinished(broker.close);
  await (await connect(broker.port)).send('q', [kilobyte(0)]);
  const peer = await connectByFrames(broker.port);
  await visit(peer, Array(1000).fill('q'));
  const before = heap();
  await visit(peer, Array(15_000).fill('q'));
  expect(heap() - before).toBeLessThan(3 * MIB);
});

test('a silent client is dropped and logged, and its messages go to others', async () => {
  const server = await startServer(['--idle-timeout', '1']);
  const client = await connect(server.port);
  await client.send('q', [{ body: 1 }]);
  const silent = await connectByFrames(server.port);
  silent.receiveFrom(0, { address: 'q' });
  silent.flow({ handle: 0, link_credit: 1 });
  await silent.next('transfer');
  expect((await silent.next('close')).error.condition).toBe('amqp:resource-limit-exceeded');
  await pause(1000);
  expect([silent.open.idle_time_out, await drainWith(client, 'q')]).toEqual([
    500,
    [expect.objectContaining({ body: 1, delivery_count: 1 })],
  ]);
  expect(server.output()).toMatch(/by-hand at 127\.0\.0\.1:\d+ was dropped: .*idle/);
});

test('a dropped connection is logged, and a closed one is not', async () => {
  const server = await startServer();
  const [polite, rude] = await Promise.all(
    ['polite', 'rude\n'].map((container_id) => connect(server.port, { container_id })),
  );
  expect(rude.connection.idle_time_out).toBe(30_000);
  polite.close();
  await once(polite.connection, 'connection_close');
  rude.connection.socket.destroy();
  await until(() => server.output().includes('was dropped'), 5000);
  expect(server.output()).toMatch(/^listening.*\nthe connection of rude {2}at .* was dropped.*\n$/);
});

test('the idle timeout can be switched off, and must be a number', async () => {
  const { port } = await startServer(['--idle-timeout', '0']);
  expect((await connectByFrames(port)).open.idle_time_out).toBeFalsy();
  expect(filtc(['serve', '--idle-timeout', 'long']).stderr).toContain('number of seconds');
});

test('an attach with a long filter lets other clients go first', async () => {
  const { port } = await startServer();
  const text = range(1200).map((n) => `s LIKE '%word${n}%'`);
  const filter = { f: rhea.types.wrap_described(text.join(' OR '), 'amqp:sql-filter') };
  const [plain, ...heavy] = await Promise.all(range(21).map(() => connectByFrames(port)));
  const attached = () => heavy.filter(({ received }) => received.length > 0).length;
  for (const peer of heavy) peer.receiveFrom(0, { address: 'q', filter });
  plain.sendTo(0, 'other');
  await plain.next('flow');
  expect(attached()).toBeLessThan(10);
  await until(() => attached() === 20);
});
