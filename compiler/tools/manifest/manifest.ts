/** A manifest on disk, and the module that it names. */
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { VendorFunction } from '../../../runtime/index.js';

import { ConfigError, ConfigFile } from './config-file.js';
import { manifestIn } from './manifest-contents.js';
import { requireValues, type RuleFile } from './rule-file.js';
import { schemaInFile, type FileAccess } from './schema-file.js';
import { refuseSourceFile } from './source-files.js';

/** It may also be a file of Service Bus rules. Throws a ConfigError with all that is wrong in it. */
export function readManifest(path: string, opening?: Opening): RuleFile {
  const manifest = manifestIn(openConfig(path, opening));
  requireValues(manifest.filters);
  // Only its warnings say why every rule is left out.
  if (manifest.filters.length === 0)
    throw new ConfigError(manifest.warnings.map((each) => ({ ...each, severity: 'error' })));
  return manifest;
}

export function readSchemaFile(name: string, note: FileAccess['note'] = () => {}): unknown {
  return schemaInFile(name, { open: openConfig, note });
}

export async function loadVendorFunctions({ vendor, path }: RuleFile): Promise<void> {
  if (vendor === undefined) return;
  const found = createRequire(pathToFileURL(path)).resolve(vendor.specifier);
  const exported = (await import(pathToFileURL(found).href)) as Record<string, unknown>;
  for (const { name, exportName } of vendor.functions) {
    if (typeof exported[exportName] !== 'function')
      throw new TypeError(`"${name}" is not a function.`);
    vendor.loaded[exportName] = exported[exportName] as VendorFunction;
  }
}

interface Opening {
  readonly holdsSecrets?: boolean;
  readonly mostBytes?: number;
  /** Hears of the files of its schema, and of its parameters. */
  readonly note?: FileAccess['note'];
  /** Each is `name=value` for a template, or the path of ARM's parameters file. */
  readonly param?: readonly string[];
}

/** Apart from ConfigFile, which also runs in a browser. */
export function openConfig(
  path: string,
  { holdsSecrets, mostBytes = Infinity, note, param = [] }: Opening = {},
): ConfigFile {
  refuseSourceFile(path);
  const bytes = readFileSync(path);
  if (bytes.length > mostBytes)
    throw new Error(
      `${path} has ${bytes.length} bytes, and the limit for such a file is ${mostBytes}.`,
    );
  // A path must not be tidied together with its pointer.
  const beside = (name: string): string =>
    isAbsolute(name) ? name : name.replace(/^[^#]*/, (file) => join(dirname(path), file));
  const file = new ConfigFile(path, bytes, holdsSecrets, (name) =>
    readSchemaFile(beside(name), note),
  );
  const isBinding = (given: string): boolean => given.includes('=');
  file.params = new Map(param.filter(isBinding).map(nameAndValue));
  file.parameterFiles = param.filter((given) => !isBinding(given));
  file.openParameters = () =>
    parameterPathsOf(file).map((each) => {
      note?.(each);
      return openConfig(each, { holdsSecrets: true });
    });
  return file;
}

/** Nobody has asked for the file beside a template, so it is named. */
function parameterPathsOf({ path, parameterFiles }: ConfigFile): string[] {
  if (parameterFiles.length > 0) return parameterFiles.map((each) => each.replace(/^@/, ''));
  const beside = path.replace(/\.jsonc?$/i, '.parameters$&');
  if (beside === path || !existsSync(beside)) return [];
  console.error(`filtc: ${path} takes its parameters from ${beside}. Give -p FILE for another.`);
  return [beside];
}

function nameAndValue(binding: string): [string, string] {
  const at = binding.indexOf('=');
  if (at < 1) throw new Error(`Expected name=value, not "${binding}".`);
  return [binding.slice(0, at), binding.slice(at + 1)];
}
