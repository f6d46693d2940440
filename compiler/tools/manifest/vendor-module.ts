import type { VendorFunction } from '../../../runtime/index.js';
import { isIdentifier } from '../../back/emit/code.js';
import { vendorKey } from '../../options.js';
import type { ConfigFile, ConfigEntry } from './config-file.js';

/** The module of vendor functions that a manifest names. Building never runs it. */
export interface VendorModule {
  /** As the manifest has it: a package, or a path from the manifest's folder. */
  readonly specifier: string;
  readonly functions: readonly ImportedFunction[];
}

export interface ImportedFunction {
  /** `vendor:name`. */
  readonly name: string;
  readonly exportName: string;
  /** Marks the function's calls in the tree. */
  readonly marker: VendorFunction;
}

const SHAPE = 'Write `from: ./vendor.js` and `import: { "vendor:name": exportedName }`.';

export function readVendorModule(file: ConfigFile, setting: ConfigEntry): VendorModule | undefined {
  const parts = file.named(file.entries(setting.value), ['from', 'import']);
  const [from, imports] = [parts.get('from'), parts.get('import')];
  if (from === undefined || imports === undefined) {
    file.error(setting.key, '`functions` needs `from` and `import`.', SHAPE);
    return undefined;
  }
  const functions = file.entries(imports.value).flatMap((entry): ImportedFunction[] => {
    const { name, key, value } = entry;
    const exportName = file.textOf(entry);
    if (exportName === undefined || !file.validated(key, () => vendorKey(name))) return [];
    if (isIdentifier(exportName)) return [{ name, exportName, marker: () => null }];
    file.error(value, 'Expected the name of an export.', SHAPE);
    return [];
  });
  return { specifier: file.textOf(from) ?? '', functions };
}
