import { join } from 'node:path';
import { exec, scratch } from './scratch.js';

/** The files of a key, and of a certificate for 127.0.0.1 that is its own authority. */
export function makeCertificate() {
  const folder = scratch();
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext';
  const names = 'subjectAltName=DNS:localhost,IP:127.0.0.1';
  exec('openssl', [...request.split(' '), names, '-keyout', key, '-out', cert]);
  return { key, cert };
}
