import { readFileSync } from 'node:fs';
import { ConfigFile } from './config-file.js';

/** Apart from ConfigFile, which also runs in a browser. */
export function openConfig(path: string, holdsSecrets = false): ConfigFile {
  return new ConfigFile(path, readFileSync(path), holdsSecrets);
}
