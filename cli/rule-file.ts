import { routesIn } from '../broker/router/routes-file.js';
import { loadVendorFunctions, openConfig } from '../compiler/exports/for-commands.js';
import {
  formatFinding,
  isRoutesFile,
  manifestIn,
  refuseParameters,
  type RuleFile,
} from '../compiler/exports/for-rule-files.js';
import type { Target } from '../compiler/exports/for-tools.js';

/** In any of its formats. Throws a ConfigError. */
export function readRuleFile(path: string, param?: readonly string[], target?: Target): RuleFile {
  const file = openConfig(path, { holdsSecrets: true, param });
  file.holdsSecrets = isRoutesFile(file);
  if (!file.holdsSecrets) return manifestIn(file, target);
  refuseParameters(file);
  return routesIn(file);
}

/** Prints its warnings, and imports its vendor functions. */
export async function readyToRun(file: RuleFile): Promise<RuleFile> {
  for (const warning of file.warnings) console.error(formatFinding(warning));
  await loadVendorFunctions(file);
  return file;
}

export { requireValues } from '../compiler/exports/for-rule-files.js';
