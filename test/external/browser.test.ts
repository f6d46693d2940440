import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { BUNDLERS, PROJECT } from '../support/bundlers.js';
import { scratch } from '../support/scratch.js';

test('a bundle runs in Chromium under a policy that bans eval', async () => {
  const probe = `let evaluated = 'allowed'; try { window.Function(''); } catch { evaluated = 'banned'; }
    document.body.textContent = JSON.stringify([evaluated, ...globalThis.answers]);`;
  const script = await BUNDLERS.vite(
    scratch({ ...PROJECT, 'main.js': PROJECT['main.js'] + probe }),
  );
  const server = createServer(({ url }, response) => {
    const isScript = url === '/main.js';
    response.writeHead(200, {
      'content-security-policy': "script-src 'self'",
      'content-type': isScript ? 'text/javascript' : 'text/html',
    });
    response.end(isScript ? script : '<body><script type="module" src="/main.js"></script></body>');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const quiet = [
    'headless',
    'disable-gpu',
    'disable-quic',
    'no-first-run',
    'disable-background-networking',
    'disable-component-update',
    'disable-sync',
  ];
  const flags = [
    ...quiet,
    ...(process.getuid?.() === 0 ? ['no-sandbox'] : []),
    `user-data-dir=${scratch()}`,
    'host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    'dump-dom',
  ];
  try {
    const page = `http://127.0.0.1:${server.address().port}/`;
    const { stdout } = await promisify(execFile)(process.env.CHROMIUM ?? 'chromium', [
      ...flags.map((flag) => `--${flag}`),
      page,
    ]);
    expect(stdout).toContain('["banned",true,null,true]');
  } finally {
    server.close();
  }
});
