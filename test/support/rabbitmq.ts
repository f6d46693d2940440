import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import { scratch } from './scratch.js';

const PREFIX = process.env.RABBITMQ_PREFIX ?? join(tmpdir(), 'rabbitmq-4.2');

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

const USERS = [
  { name: 'guest', password: 'guest', tags: [] },
  { name: 'plain', password: 'pässwörd', tags: [] },
  { name: 'trusted', password: 'trusted', tags: ['impersonator'] },
];

/**
 * A real RabbitMQ on loopback, with queues given as `{ name: type }` or `{ name: arguments }`. With the
 * files of a key and a certificate, it also listens on `tlsPort`.
 */
export async function startRabbitMq(queues, tls) {
  const launcher = join(PREFIX, 'lib/rabbitmq/sbin/rabbitmq-server');
  if (!existsSync(launcher))
    throw new Error(`No RabbitMQ in ${PREFIX}: see .ci/run, or set RABBITMQ_PREFIX.`);
  const [port, namesPort, clusterPort, tlsPort] = await freePorts(4);
  const folder = scratch({ plugins: '[].' });
  const definitions = {
    vhosts: [{ name: '/' }],
    users: USERS,
    permissions: USERS.map(({ name }) => ({
      user: name,
      vhost: '/',
      configure: '.*',
      write: '.*',
      read: '.*',
    })),
    queues: Object.entries(queues).map(([name, type]) => ({
      name,
      vhost: '/',
      durable: true,
      auto_delete: false,
      arguments: typeof type === 'string' ? { 'x-queue-type': type } : type,
    })),
  };
  const settings = {
    'listeners.tcp.1': `127.0.0.1:${port}`,
    'distribution.listener.interface': '127.0.0.1',
    'definitions.import_backend': 'local_filesystem',
    'definitions.local.path': join(folder, 'definitions.json'),
    ...(tls && {
      'listeners.ssl.1': `127.0.0.1:${tlsPort}`,
      'ssl_options.certfile': tls.cert,
      'ssl_options.keyfile': tls.key,
      'ssl_options.verify': 'verify_none',
    }),
  };
  writeFileSync(join(folder, 'definitions.json'), JSON.stringify(definitions));
  writeFileSync(
    join(folder, 'rabbitmq.conf'),
    Object.entries(settings)
      .map((pair) => `${pair.join(' = ')}\n`)
      .join(''),
  );
  const env = {
    ...process.env,
    PATH: `${join(PREFIX, 'bin')}:${process.env.PATH}`,
    HOME: folder,
    ERL_EPMD_ADDRESS: '127.0.0.1',
    ERL_EPMD_PORT: namesPort,
    RABBITMQ_NODENAME: `test${port}@localhost`,
    RABBITMQ_DIST_PORT: clusterPort,
    RABBITMQ_CONFIG_FILE: join(folder, 'rabbitmq.conf'),
    RABBITMQ_MNESIA_BASE: join(folder, 'data'),
    RABBITMQ_LOG_BASE: join(folder, 'log'),
    RABBITMQ_ENABLED_PLUGINS_FILE: join(folder, 'plugins'),
  };
  // Started by us, because Erlang would leave its own name server running.
  const names = spawn('epmd', { env, stdio: 'ignore' });
  let server;
  const start = async () => {
    let log = '';
    server = spawn(launcher, { env, stdio: ['ignore', 'pipe', 'inherit'] });
    server.stdout.on('data', (chunk) => (log += chunk));
    await vi.waitUntil(() => log.includes('completed with'), { timeout: 100_000 });
  };
  const halt = async () => {
    server.kill();
    if (server.exitCode === null) await once(server, 'exit');
  };
  await start();
  return {
    port,
    tlsPort,
    restart: () => halt().then(start),
    stop: () => halt().then(() => names.kill()),
  };
}
