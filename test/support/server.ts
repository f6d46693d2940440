import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll } from 'vitest';
import { until } from './client.js';
import { CLI } from './scratch.js';

const children = [];
afterAll(() => children.splice(0).forEach((child) => child.kill('SIGKILL')));

/** Runs a command of filtc until it prints a line that matches. */
export async function startCommand(args, ready, env = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { env: { ...process.env, ...env } });
  children.push(child);
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => (output += chunk));
  const exit = once(child, 'close');
  await until(() => ready.test(output) || child.exitCode !== null);
  const stop = (signal) => child.kill(signal) && exit;
  return { child, stop, output: () => output };
}

export async function startServer(flags = [], env = {}) {
  const server = await startCommand(['serve', '--port', '0', ...flags], /listening on .*\n/, env);
  const port = /listening on amqps?:\/\/127\.0\.0\.1:(\d+)\n/.exec(server.output())?.[1];
  if (port === undefined) throw new Error(server.output());
  return { ...server, port: Number(port) };
}
