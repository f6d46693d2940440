import { isRoutesFile, readRoutes } from '../broker/router/routes-file.js';
import type { CompileOptions } from '../compiler/options.js';
import { type Finding, formatFinding } from '../compiler/tools/manifest/config-file.js';
import type { DefinedFilter } from '../compiler/tools/manifest/filter-settings.js';
import { defaultRulesIn } from '../compiler/tools/manifest/manifest-contents.js';
import { loadVendorFunctions, readManifest } from '../compiler/tools/manifest/manifest.js';
import { openConfig } from '../compiler/tools/manifest/open-config.js';

interface FilterFile {
  /** A route's name is its destination. */
  readonly filters: readonly Omit<DefinedFilter, 'analysis'>[];
  readonly options: CompileOptions;
}

/** A manifest or a routes file, ready to run. Prints its warnings, and imports its vendor functions. */
export async function readFilterFile(path: string, isForReview = false): Promise<FilterFile> {
  const warn = (warnings: readonly Finding[]): void => {
    // A review has a finding of its own for that.
    for (const warning of warnings)
      if (!isForReview || warning.code !== 'never-matches') console.error(formatFinding(warning));
  };
  if (isRoutesFile(path)) {
    const { options, filters, warnings } = readRoutes(path);
    const { dialect, params, schema, limits } = options;
    warn(warnings);
    return { filters, options: { dialect, params, schema, limits, layout: 'wire' } };
  }
  const { filters, options, vendor, warnings } = readManifest(path);
  warn(warnings);
  const functions = vendor && (await loadVendorFunctions(vendor, path));
  const all = isForReview ? [...filters, ...defaultRulesIn(openConfig(path))] : filters;
  return { filters: all, options: { ...options, functions } };
}
