import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { scratch } from './scratch.js';

export const CHROMIUM = process.env.CHROMIUM ?? 'chromium';
export const ONLY_LOOPBACK = 'host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';

const QUIET = [
  'headless',
  'disable-gpu',
  'disable-quic',
  'no-first-run',
  'disable-background-networking',
  'disable-component-update',
  'disable-sync',
];

/** The page's HTML, once its scripts have run in Chromium. */
export async function render(url) {
  const flags = [
    ...QUIET,
    ...(process.getuid?.() === 0 ? ['no-sandbox'] : []),
    `user-data-dir=${scratch()}`,
    ONLY_LOOPBACK,
    'dump-dom',
  ];
  const { stdout } = await promisify(execFile)(CHROMIUM, [
    ...flags.map((flag) => `--${flag}`),
    url,
  ]);
  return stdout;
}

/** Serves a page that runs this module under a Content Security Policy. */
export async function serveScript(script, policy) {
  const server = createServer(({ url }, response) => {
    const isScript = url === '/main.js';
    response.writeHead(200, {
      'content-security-policy': policy,
      'content-type': isScript ? 'text/javascript' : 'text/html',
    });
    response.end(isScript ? script : '<body><script type="module" src="/main.js"></script></body>');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/`, close: () => void server.close() };
}

/** The HTML of that page. */
export async function renderScript(script, policy = "script-src 'self'") {
  const { url, close } = await serveScript(script, policy);
  return render(url).finally(close);
}
