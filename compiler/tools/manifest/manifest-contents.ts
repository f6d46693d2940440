/** What a manifest, or a file that deploys rules, says. */
import { isIdentifier } from '../../back/emit/code.js';
import { quote } from '../../diagnostics/quote.js';
import { scopeOf } from '../../options.js';
import type { Target } from '../portability/target.js';
import { azureRulesIn, isArmTemplate } from './azure-files.js';
import { cloudRulesIn } from './cloud-files.js';
import type { ConfigEntry, ConfigFile } from './config-file.js';
import { OPTION_SETTINGS, readFilter, readOptions, readOrder } from './filter-settings.js';
import type { RuleFile } from './rule-file.js';
import { readVendorModule } from './vendor-module.js';

/** A manifest that names no version is of version 1. */
const FORMAT_VERSION = 1;

export const MANIFEST_SETTINGS = [...OPTION_SETTINGS, 'functions', 'match', 'filters'];

/** A module uses these names for its own ends. */
const TAKEN_NAMES = ['Message', 'Properties', '__proto__', '__esModule'];

const KEYS_OF_PATTERNS = [
  'source',
  'detail',
  'detail-type',
  'EventPattern',
  'FilterPolicy',
  'FilterCriteria',
  'Filters',
];

/** Throws a ConfigError with everything that is wrong in the file. */
export function manifestIn(file: ConfigFile, target?: Target): RuleFile {
  const deployed = cloudRulesIn(file, target);
  if (deployed || !isArmTemplate(file)) refuseParameters(file, deployed !== undefined);
  const contents = deployed ?? azureRulesIn(file, target) ?? readSettings(file, target);
  file.throwErrors();
  return { path: file.path, noun: 'filter', warnings: file.findings, ...contents };
}

/** Only a template has parameters, and only ARM's have a file of them. */
export function refuseParameters(
  { path, params, parameterFiles }: ConfigFile,
  isTemplate = false,
): void {
  const [stray] = parameterFiles;
  if (!isTemplate && (params.size > 0 || stray !== undefined))
    throw new Error(
      `--param is for a filter given as text, or a template. Set it in ${path} instead.`,
    );
  if (stray !== undefined) throw new Error(`Expected name=value, not "${stray}".`);
}

function readSettings(
  file: ConfigFile,
  target?: Target,
): Pick<RuleFile, 'options' | 'scope' | 'vendor' | 'filters' | 'isOrdered'> {
  if (!file.hasSetting('filters') && KEYS_OF_PATTERNS.some((key) => file.hasSetting(key))) {
    const hint = 'For a file that holds one pattern or policy, give the command --pattern.';
    file.error(file.root, 'The manifest has no filters.', hint);
    file.throwErrors();
  }
  const settings = file.settings(MANIFEST_SETTINGS, FORMAT_VERSION);
  const given = readOptions(file, settings);
  const functions = settings.get('functions');
  const vendor = functions && readVendorModule(file, functions);
  const calls = vendor?.functions.map(({ name, call }) => [name, call] as const);
  const options = calls ? { ...given, functions: Object.fromEntries(calls) } : given;
  const scope = scopeOf(options);
  const entries = file.entries(settings.get('filters')?.value);
  if (entries.length === 0) {
    const hint = "Write `filters:` and, indented below it, lines such as `red: color = 'red'`.";
    file.error(settings.get('filters')?.key, 'The manifest has no filters.', hint);
  }
  const filters = entries.flatMap((entry) => {
    checkExportName(file, entry);
    return readFilter(file, entry, scope, target) ?? [];
  });
  return { options, scope, vendor, filters, isOrdered: readOrder(file, settings) };
}

function checkExportName(file: ConfigFile, { name, key }: ConfigEntry): void {
  if (isIdentifier(name) && !TAKEN_NAMES.includes(name)) return;
  const hint = TAKEN_NAMES.includes(name)
    ? 'The module needs this name itself. Choose another.'
    : 'Start with a letter, and use ASCII letters, digits and _, as in `heavyRed`.';
  file.error(key, `${quote(name)} cannot be the name of an export.`, hint);
}
