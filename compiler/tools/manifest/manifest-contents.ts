/** What a manifest, or a file of Service Bus rules, says. */
import { isIdentifier } from '../../back/emit/code.js';
import { quote } from '../../diagnostics/quote.js';
import type { Scope } from '../../front/check/scope.js';
import { type CompileOptions, scopeOf } from '../../options.js';
import type { Target } from '../portability/target.js';
import { AZURE_OPTIONS, rulesIn, subscriptionsWithoutRules } from './azure-files.js';
import type { ConfigEntry, ConfigFile, Finding } from './config-file.js';
import {
  type DefinedFilter,
  defineFilter,
  OPTION_SETTINGS,
  type PlacedDefinition,
  readFilter,
  readOptions,
} from './filter-settings.js';
import { readVendorModule, type VendorModule } from './vendor-module.js';

/** A manifest that names no version is of version 1. */
const FORMAT_VERSION = 1;

/** A module uses these names for its own ends. */
const TAKEN_NAMES = ['Message', 'Properties', '__proto__', '__esModule'];

export interface Manifest {
  readonly path: string;
  readonly options: CompileOptions;
  readonly scope: Scope;
  readonly vendor: VendorModule | undefined;
  readonly filters: readonly DefinedFilter[];
  readonly warnings: readonly Finding[];
}

/** Throws a ConfigError with everything that is wrong in the file. */
export function manifestIn(file: ConfigFile, target?: Target): Manifest {
  const rules = rulesIn(file);
  const contents = rules ? defineRules(file, rules, target) : readSettings(file, target);
  file.throwErrors();
  return { path: file.path, ...contents, warnings: file.findings };
}

/** The rules that Service Bus gives to the subscriptions that have none in the file. */
export function defaultRulesIn(file: ConfigFile): readonly DefinedFilter[] {
  return defineRules(file, subscriptionsWithoutRules(file)).filters;
}

type Contents = Omit<Manifest, 'path' | 'warnings'>;

function defineRules(
  file: ConfigFile,
  rules: readonly PlacedDefinition[],
  target?: Target,
): Contents {
  const scope = scopeOf(AZURE_OPTIONS);
  const filters = rules.flatMap((rule) => defineFilter(file, rule, scope, target) ?? []);
  return { options: AZURE_OPTIONS, scope, vendor: undefined, filters };
}

function readSettings(file: ConfigFile, target?: Target): Contents {
  const settings = file.settings([...OPTION_SETTINGS, 'functions', 'filters'], FORMAT_VERSION);
  const options = readOptions(file, settings);
  const functions = settings.get('functions');
  const vendor = functions && readVendorModule(file, functions);
  const markers = Object.fromEntries(
    (vendor?.functions ?? []).map(({ name, marker }) => [name, marker]),
  );
  const scope = scopeOf({ ...options, functions: markers });
  const entries = file.entries(settings.get('filters')?.value);
  if (entries.length === 0) {
    const isPattern = ['source', 'detail', 'detail-type', 'EventPattern'].some((key) =>
      file.hasSetting(key),
    );
    const hint = isPattern
      ? 'For a file that holds an EventBridge pattern, give the command --pattern.'
      : "Write `filters:` and, indented below it, lines such as `red: color = 'red'`.";
    file.error(settings.get('filters')?.key, 'The manifest has no filters.', hint);
  }
  const filters = entries.flatMap((entry) => {
    checkExportName(file, entry);
    return readFilter(file, entry, scope, target) ?? [];
  });
  return { options, scope, vendor, filters };
}

function checkExportName(file: ConfigFile, { name, key }: ConfigEntry): void {
  if (isIdentifier(name) && !TAKEN_NAMES.includes(name)) return;
  const hint = TAKEN_NAMES.includes(name)
    ? 'The module needs this name itself. Choose another.'
    : 'Use ASCII letters, digits and _, as in `heavyRed`.';
  file.error(key, `${quote(name)} cannot be the name of an export.`, hint);
}
