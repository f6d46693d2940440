/** A schema on disk. */
import { existsSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { ConfigFile } from './config-file.js';
import { schemaAt } from './schema-links.js';

export interface FileAccess {
  open(path: string): ConfigFile;
  /** Hears of each path that is looked for, be it there or not. */
  note(path: string): void;
}

/** `FILE#/pointer` chooses one schema in a document. Throws a TypeError, or a ConfigError for a damaged file. */
export function schemaInFile(name: string, files: FileAccess): unknown {
  const at = existsSync(name) ? -1 : name.lastIndexOf('#');
  const [path, pointer] = at < 0 ? [name] : [name.slice(0, at), name.slice(at)];
  const address = pathToFileURL(path).href;
  return schemaAt({ path, address, pointer }, (wanted) => {
    const each = wanted === address ? path : relative('', fileURLToPath(wanted));
    files.note(each);
    return statSync(each, { throwIfNoEntry: false })?.isFile() ? files.open(each) : undefined;
  });
}
