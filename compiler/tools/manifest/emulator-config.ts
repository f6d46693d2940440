/** The rules in the Service Bus emulator's Config.json, and in the output of `az`. */
import type { Node } from 'yaml';
import { nearest } from '../../diagnostics/nearest.js';
import { quote } from '../../diagnostics/quote.js';
import type { FilterDefinition } from '../../front/structured/definition.js';
import { type FoundRule, member, objectsIn, textIn } from './azure-nodes.js';
import type { ConfigFile } from './config-file.js';

export function rulesOfEmulator(file: ConfigFile, userConfig: Node): FoundRule[] {
  return subscriptionsIn(file, userConfig).flatMap(([topic, subscription]) =>
    listed(file, subscription, 'Rules').map((rule) =>
      listedRule(file, rule, [topic, subscription]),
    ),
  );
}

/** Each as a rule that takes everything. */
export function subscriptionsOfEmulator(file: ConfigFile, userConfig: Node): FoundRule[] {
  return subscriptionsIn(file, userConfig).map(([topic, node]) => ({
    names: [topic, node].map((each) => textIn(each, 'Name') ?? ''),
    node,
    source: true,
  }));
}

function subscriptionsIn(file: ConfigFile, userConfig: Node): [topic: Node, subscription: Node][] {
  return listed(file, userConfig, 'Namespaces')
    .flatMap((namespace) => listed(file, namespace, 'Topics'))
    .flatMap((topic) =>
      listed(file, topic, 'Subscriptions').map((each): [Node, Node] => [topic, each]),
    );
}

/** Only its id says which subscription a rule in `az`'s output belongs to. */
export function ruleOfAz(file: ConfigFile, node: Node): FoundRule {
  const id = /\/subscriptions\/([^/]+)\/rules\/[^/]+$/i.exec(textIn(node, 'id') ?? '');
  return { ...listedRule(file, node, []), subscription: id?.[1] };
}

function listedRule(file: ConfigFile, node: Node, parents: readonly Node[]): FoundRule {
  const names = [...parents, node].map((each) => textIn(each, 'Name') ?? '');
  return { names, node, source: file.dataOf(node) as FilterDefinition };
}

/** Other settings are the emulator's affair, but a misspelt list would hide its rules. */
function listed(file: ConfigFile, parent: Node, list: string): Node[] {
  for (const { name, key } of file.entries(parent)) {
    if (name.toLowerCase() !== list.toLowerCase() && nearest(name, [list]))
      file.error(key, `There is no setting ${quote(name)}.`, `Did you mean \`${list}\`?`);
  }
  return objectsIn(file, member(parent, list)?.value, list);
}
