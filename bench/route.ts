import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import rhea from 'rhea';
import { route } from '../broker/index.js';
import type { RouteSettings } from '../broker/router/routes.js';
import { duration, table } from '../compiler/bench/table.js';
import { liveBytes } from './allocation.js';
import { encode } from './orders.js';
import { publish, verdicts } from './report.js';

const [MESSAGES, FEW, MANY] = [15_000, 4, 10_000];

const routesOf = (count: number): RouteSettings['routes'] =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `topic://to${index}`,
      `color = 'c${index}' AND weight > 3`,
    ]),
  );

async function withBroker<Result>(
  flags: string[],
  work: (url: string) => Promise<Result>,
): Promise<Result> {
  const broker = spawn(process.execPath, [
    fileURLToPath(new URL('../cli/main.js', import.meta.url)),
    'serve',
    '--port',
    '0',
    ...flags,
  ]);
  try {
    return await work(
      String(await once(broker.stdout, 'data'))
        .trim()
        .replace('listening on ', ''),
    );
  } finally {
    broker.kill();
  }
}

/** Sends so many messages to the source, or until the broker stops giving credit. */
async function fill(url: string, count: number, color: (index: number) => string): Promise<void> {
  const connection = rhea
    .create_container()
    .connect({ host: '127.0.0.1', port: Number(new URL(url).port), reconnect: false });
  const sender = connection.open_sender('source');
  const messages = Array.from({ length: FEW }, (_, index) =>
    encode({ subject: 'order', application_properties: { color: color(index), weight: 5 } }),
  );
  let [sent, accepted] = [0, 0];
  sender
    .on('accepted', () => accepted++)
    .on('sendable', () => {
      while (sent < count && sender.sendable())
        sender.send(messages[sent++ % FEW] as Buffer, undefined, 0);
    });
  for (let before = -1; accepted < count && before < accepted; await pause(250)) before = accepted;
  connection.close();
}

/** Nanoseconds for a message: on the clock, and of the worker's CPU. */
async function timeRouting(
  url: string,
  settings: RouteSettings,
  count: number,
  color: (index: number) => string,
): Promise<[number, number]> {
  await fill(url, count, color);
  const router = route({ ...settings, url, from: 'source', log: () => undefined });
  await router.ready;
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  while (router.stats().done < count) await pause(5);
  const { user, system } = process.cpuUsage(cpu);
  const elapsed = performance.now() - start;
  await router.close();
  return [(elapsed * 1e6) / count, ((user + system) * 1e3) / count];
}

async function growthWhileBlocked(url: string): Promise<number> {
  await fill(url, Infinity, () => 'c0');
  const router = route({
    url,
    from: 'source',
    routes: { full: 'TRUE' },
    unmatched: 'drop',
    log: () => undefined,
  });
  await pause(1500);
  const before = liveBytes();
  await pause(4000);
  const growth = liveBytes() - before;
  if (router.stats().done > 0 || router.stats().inFlight === 0)
    throw new Error('The destination was not blocked.');
  await router.close();
  return growth;
}

export async function run(): Promise<void> {
  const cases = [
    { name: `${FEW} routes`, routes: routesOf(FEW), count: MESSAGES, isMatched: true },
    { name: '10,000 routes', routes: routesOf(MANY), count: MESSAGES, isMatched: true },
    {
      name: '10,000 routes, unmatched, with failed',
      routes: routesOf(MANY),
      count: MESSAGES / 15,
      isMatched: false,
    },
  ].map((each) => ({ ...each, wall: Infinity, cpu: Infinity }));
  await withBroker([], async (url) => {
    for (let round = 0; round < 3; round++) {
      for (const each of cases) {
        const settings = {
          routes: each.routes,
          unmatched: 'topic://rest',
          failed: 'topic://failed',
        };
        const [wall, cpu] = await timeRouting(url, settings, each.count, (index) =>
          each.isMatched ? `c${index}` : 'other',
        );
        [each.wall, each.cpu] = [Math.min(each.wall, wall), Math.min(each.cpu, cpu)];
      }
    }
  });
  const growth = await withBroker(['--max-store-bytes', '5000000'], growthWhileBlocked);
  const results = cases.map(({ name, wall, cpu }) => ({ name, wall, cpu }));
  const rows = results.map(({ name, wall, cpu }) => [
    name,
    Math.round(1e9 / wall).toLocaleString('en'),
    duration(cpu),
  ]);
  const targets = verdicts(
    [
      'throughput with 10,000 routes, against a few',
      (results[0]?.wall ?? NaN) / (results[1]?.wall ?? NaN),
      'at least',
      0.8,
    ],
    ['memory growth while a destination is blocked', growth / 2 ** 20, 'at most', 1, 'MiB'],
  );
  publish('route', [table([['case', 'messages a second', 'CPU a message'], ...rows]), targets], {
    results,
    growth,
  });
}
