import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exec, ROOT, scratch } from '../support/scratch.js';
import { startServer } from '../support/server.js';

test('Qpid Proton, over TLS with a password, gets its filters, refusals and failure policies', async () => {
  const cwd = scratch();
  const [key, cert] = [join(cwd, 'key.pem'), join(cwd, 'cert.pem')];
  exec('openssl', [
    'req',
    '-x509',
    '-newkey',
    'rsa:2048',
    '-nodes',
    '-subj',
    '/CN=localhost',
    '-keyout',
    key,
    '-out',
    cert,
  ]);
  const flags = [
    '--tls-key',
    key,
    '--tls-cert',
    cert,
    '--on-failure',
    'copying=copy',
    '--on-failure',
    'moving=move',
  ];
  const { port } = await startServer(flags, { FILTC_USERNAME: 'user', FILTC_PASSWORD: 'secret' });
  const script = join(ROOT, 'test/external/proton_client.py');
  const { status, stdout, stderr } = exec('/usr/bin/python3', [
    script,
    `amqps://user:secret@127.0.0.1:${port}`,
    cert,
  ]);
  expect(status, stderr).toBe(0);
  const red = { bodies: ['red'], echo: ['mine'] };
  expect(JSON.parse(stdout)).toEqual({
    families: {
      sql: red,
      jms: { ...red, echo: ['selector'] },
      properties: red,
      group: red,
      topic: red,
      headers: red,
    },
    refusals: {
      bad: 'amqp:invalid-field',
      unknown: 'amqp:not-implemented',
      long: 'amqp:resource-limit-exceeded',
      transaction: 'amqp:not-implemented',
    },
    policies: { ignoring: [3, 0], copying: [3, 3], moving: [0, 3] },
  });
});
