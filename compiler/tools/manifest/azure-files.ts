/** Files of Service Bus rules that stand in for a manifest. */
import { isMap, isSeq, type Node } from 'yaml';
import { scopeOf, type CompileOptions } from '../../options.js';
import type { Target } from '../portability/target.js';
import { ArmParameters, isParametersFile } from './arm-parameters.js';
import { rulesOfTemplate, subscriptionsOfTemplate } from './arm-template.js';
import { member, objectsIn, type FoundRule } from './azure-nodes.js';
import { AzureRuleReader } from './azure-rule-reader.js';
import type { ConfigFile } from './config-file.js';
import { ruleOfAz, rulesOfEmulator, subscriptionsOfEmulator } from './emulator-config.js';
import type { RuleFile } from './rule-file.js';

const OPTIONS: CompileOptions = { dialect: 'azure', layout: 'service-bus' };

interface Contents {
  readonly rules: readonly FoundRule[];
  /** Each as a rule that takes everything. */
  readonly subscriptions: () => readonly FoundRule[];
}

export function isArmTemplate(file: ConfigFile): boolean {
  return !file.hasSetting('filters') && member(file.root, 'resources') !== undefined;
}

/** Undefined if the file is none of Azure's. Throws a ConfigError. */
export function azureRulesIn(
  file: ConfigFile,
  target?: Target,
): Omit<RuleFile, 'path' | 'noun'> | undefined {
  const contents = file.hasSetting('filters') ? undefined : contentsOf(file);
  if (contents === undefined) return undefined;
  if (contents.rules.length === 0 && file.findings.every(({ severity }) => severity !== 'error')) {
    const hint = 'A subscription without rules gets every message, so there is nothing to compile.';
    file.error(file.root, 'The file has no Service Bus rules.', hint);
  }
  const scope = scopeOf(OPTIONS);
  const reader = new AzureRuleReader(file, scope);
  const filters = reader.read(contents.rules, target);
  file.throwErrors();
  const warnings = [...file.findings];
  const implied = reader.read(defaultRules(contents));
  // What is unclear about a subscription that has no rules only keeps it out of a review.
  file.findings.length = 0;
  return { options: OPTIONS, scope, filters, implied, undecided: reader.undecided, warnings };
}

/** A subscription without rules has the service's default rule, which takes every message. */
function defaultRules({ rules, subscriptions }: Contents): FoundRule[] {
  if (rules.some(({ isLoop }) => isLoop)) return [];
  const keyOf = ({ names }: FoundRule): string => names.slice(0, 2).join('/').toLowerCase();
  const withRules = new Set(rules.map(keyOf));
  return subscriptions()
    .filter((each) => each.undecided === undefined && !withRules.has(keyOf(each)))
    .map((each) => ({ ...each, names: [...each.names, 'Default'] }));
}

function contentsOf(file: ConfigFile): Contents | undefined {
  const { root } = file;
  const userConfig = member(root, 'UserConfig')?.value;
  if (userConfig)
    return {
      rules: rulesOfEmulator(file, userConfig),
      subscriptions: () => subscriptionsOfEmulator(file, userConfig),
    };
  if (isArmTemplate(file)) {
    const parameters = new ArmParameters(file);
    const rules = rulesOfTemplate(file, parameters);
    parameters.warnOfStrangers();
    return { rules, subscriptions: () => subscriptionsOfTemplate(file, parameters) };
  }
  if (isMap(root) && isParametersFile(root)) {
    const hint = 'Give the template, and this file with -p FILE.';
    file.error(root, 'This holds the parameters of an ARM template, and no rules.', hint);
    file.throwErrors();
  }
  if (!isSeq(root) || !member(root.items[0] as Node | undefined, 'filterType')) return undefined;
  const rules = objectsIn(file, root, 'The file').map((rule) => ruleOfAz(file, rule));
  return { rules, subscriptions: () => [] };
}
