import { isIP } from 'node:net';
import type { ConnectionOptions } from 'rhea';

/** No error repeats the URL, which may hold a password. */
export function connectionOptionsOf(
  text: string,
  credentials?: { username: string; password: string },
): ConnectionOptions & { host: string; port: number } {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (
    url === undefined ||
    !/^amqps?:$/.test(url.protocol) ||
    url.hostname === '' ||
    url.search + url.hash !== '' ||
    url.pathname.includes('@')
  ) {
    throw new TypeError(
      'The URL must be amqp://HOST[:PORT][/VHOST] or amqps://…, with any odd character of a password percent-encoded.',
    );
  }
  const decoded = (part: string): string => {
    try {
      return decodeURIComponent(part);
    } catch {
      throw new TypeError('The URL has a % that starts no escape. Write it as %25.');
    }
  };
  const isSecure = url.protocol === 'amqps:';
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const vhost = decoded(url.pathname.slice(1));
  // RabbitMQ demands SASL, and rhea speaks it only with a user's name.
  const login = credentials ?? {
    username: decoded(url.username) || 'anonymous',
    password: decoded(url.password),
  };
  const common = {
    host,
    port: Number(url.port || (isSecure ? 5671 : 5672)),
    hostname: vhost ? `vhost:${vhost}` : host,
    ...login,
    sasl_mechanisms: login.password ? plainLogin(login) : undefined,
  };
  // TLS lets a client ask for a server by name, and never by address.
  return isSecure ? { ...common, transport: 'tls', servername: isIP(host) ? '' : host } : common;
}

/** rhea's own cuts a name or password short that is not ASCII. */
function plainLogin({ username, password }: { username: string; password: string }): object {
  const start = (answer: (error: undefined, response: Buffer) => void): void =>
    answer(undefined, Buffer.from(`\0${username}\0${password}`));
  return { PLAIN: { start } };
}
