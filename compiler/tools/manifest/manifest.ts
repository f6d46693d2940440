/** A manifest on disk, and the module that it names. */
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { VendorFunction } from '../../../runtime/index.js';
import type { Target } from '../portability/target.js';
import { type Manifest, manifestIn } from './manifest-contents.js';
import { openConfig } from './open-config.js';
import type { VendorModule } from './vendor-module.js';

export type { Manifest };

/** It may also be a file of Service Bus rules. Throws a ConfigError with everything that is wrong in it. */
export function readManifest(path: string, target?: Target): Manifest {
  return manifestIn(openConfig(path), target);
}

export async function loadVendorFunctions(
  { specifier, functions }: VendorModule,
  manifestPath: string,
): Promise<Record<string, VendorFunction>> {
  const path = createRequire(pathToFileURL(manifestPath)).resolve(specifier);
  const exported = (await import(pathToFileURL(path).href)) as Record<string, VendorFunction>;
  return Object.fromEntries(
    functions.map(({ name, exportName }) => [name, exported[exportName] as VendorFunction]),
  );
}
