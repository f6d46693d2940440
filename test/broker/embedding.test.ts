/** filtc inside a rhea server of one's own. */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { acceptFilters, allowEqualLinkNames, receiveRaw, toFilterSet } from 'filtc/broker';
import rhea from 'rhea';
import { expect, onTestFinished, test } from 'vitest';
import { connect, until } from '../support/client.js';
import { connectByFrames } from '../support/frame-client.js';
import { CLI, node, ROOT, scratch } from '../support/scratch.js';

const { encode } = rhea.message;

async function startHost() {
  const container = rhea.create_container();
  const host = { messages: [], filters: [] };
  container.on('connection_open', ({ connection }) => {
    allowEqualLinkNames(connection);
    receiveRaw(connection, 1000);
  });
  container.on('sender_open', ({ sender }) => host.filters.push(acceptFilters(sender)));
  container.on('message', ({ message }) => host.messages.push(message));
  const listener = container.on('disconnected', () => {}).listen({ host: '127.0.0.1', port: 0 });
  await once(listener, 'listening');
  onTestFinished(() => void listener.close());
  return { ...host, port: listener.address().port };
}

test('a host gets the bytes of each message, for filters of the wire layout', async () => {
  const { port, messages, filters } = await startHost();
  const client = await connect(port);
  const sent = ['red', 'blue'].map((color) => encode({ application_properties: { color } }));
  await client.receive({ address: 'q', filter: toFilterSet("color = 'red'") });
  expect(await client.send('q', sent)).toEqual(['accepted', 'accepted']);
  expect([messages, messages.map(filters[0].test)]).toEqual([sent, [true, false]]);
  client.close();
});

test('a host never sees an aborted or oversized message', async () => {
  const { port, messages } = await startHost();
  const peer = await connectByFrames(port);
  const bytes = encode({ body: 'whole' });
  peer.sendTo(0, 'q');
  await peer.next('flow');
  peer.transfer(0, bytes.subarray(0, 5), { more: true });
  peer.transfer(0, undefined, { delivery_id: null, aborted: true });
  peer.transfer(0, bytes.subarray(0, 5), { more: true });
  peer.transfer(0, bytes.subarray(5), { delivery_id: null });
  peer.transfer(0, Buffer.alloc(1001));
  expect((await peer.next('detach')).error.condition).toBe('amqp:link:message-size-exceeded');
  expect(messages).toEqual([bytes]);
  peer.socket.destroy();
});

test.each(['same', 'constructor', '__proto__'])('two links may be named %s', async (name) => {
  const { port, filters } = await startHost();
  const peer = await connectByFrames(port);
  peer.sendTo(0, 'q', { name });
  peer.receiveFrom(1, { address: 'q' }, { name });
  await until(() => filters.length === 1, 5000);
  expect([await peer.next('attach'), await peer.next('attach')]).toMatchObject([
    { name, role: true },
    { name, role: false },
  ]);
  peer.socket.destroy();
});

test.each([
  ['serve', '--port', '0'],
  ['route', 'routes.yaml'],
])('filtc %s does not start on a rhea that lacks a hook', (...args) => {
  const cwd = scratch({
    'other-rhea.cjs': `delete require(${JSON.stringify(join(ROOT, 'node_modules/rhea/lib/connection.js'))}).prototype.on_transfer;`,
    'routes.yaml': '{ url: "amqp://127.0.0.1:1", from: a, unmatched: drop, routes: { b: x } }',
  });
  const { dependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const options = { cwd, timeout: 20_000 };
  expect(node(['-r', './other-rhea.cjs', CLI, ...args], options)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(
      `needs rhea ${dependencies.rhea}, and the installed rhea has no Connection.on_transfer`,
    ),
  });
});
