import { get } from 'node:http';
import { expect, test } from 'vitest';
import { filtc } from '../support/scratch.js';
import { startPlayground } from '../support/server.js';

test('it serves the page and what the page names, until it is stopped', async () => {
  const { url, stop } = await startPlayground();
  const html = await (await fetch(`${url}?from=mail`)).text();
  const assets = Array.from(
    html.matchAll(/(?:src|href)="(.+?)"/g),
    ([, path]) => new URL(path, url),
  );
  const types = await Promise.all(
    assets.map(async (asset) => (await fetch(asset)).headers.get('content-type').split(';')[0]),
  );
  expect(types.sort()).toEqual(['image/svg+xml', 'text/css', 'text/javascript']);
  expect(await stop('SIGINT')).toEqual([0, null]);
});

test('it serves nothing else', async () => {
  const { url } = await startPlayground();
  const statusOf = (path) =>
    new Promise((resolve) => get(url, { path }, (reply) => resolve(reply.resume().statusCode)));
  const paths = ['/assets', '/../cli/main.js', '/%2e%2e/cli/main.js', '/%'];
  expect(await Promise.all(paths.map(statusOf))).toEqual([404, 404, 404, 404]);
  expect((await fetch(url, { method: 'POST' })).status).toBe(405);
});

test('a port that is taken or is no port is named', async () => {
  const { port } = new URL((await startPlayground()).url);
  expect(filtc(['playground', '--port', port])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`Port ${port} cannot be opened`),
  });
  expect(filtc(['playground', '--port', '70000'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('70000'),
  });
});

test('without a port, a second playground finds a free one', async () => {
  const [first, second] = [await startPlayground([]), await startPlayground([])];
  expect(second.url).not.toBe(first.url);
  expect((await fetch(second.url)).status).toBe(200);
});
