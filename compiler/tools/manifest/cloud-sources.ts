/** Tells the files that deploy rules apart, by their content. */
import { isMap, type Node } from 'yaml';
import { barePattern, listingIn, nameOfFile } from './aws-listings.js';
import { Settings, type CloudSource, type ServiceName } from './cloud-rule.js';
import { rulesOfTemplate } from './cloudformation-rules.js';
import { TemplateValues } from './cloudformation-values.js';
import type { ConfigFile } from './config-file.js';
import { DeployedValues, nodeAt, pairsOf } from './deployed-values.js';
import { rulesOfServerless } from './serverless-rules.js';
import { ServerlessValues } from './serverless-values.js';
import { terraformResources } from './terraform-resources.js';
import { rulesOfTerraform } from './terraform-rules.js';

/** Undefined if the file is none of them. With a `service`, any other map is one pattern of that. */
export function cloudSourceIn(file: ConfigFile, service?: ServiceName): CloudSource | undefined {
  const { params } = file;
  const root = new Settings(file, file.root);
  // ARM's keys may be in any case.
  if (isMap(root.get('Resources')) && !root.has('contentVersion'))
    return { values: new TemplateValues(file, params, root.node), rules: rulesOfTemplate(root) };
  const hasEvents = pairsOf(file, root.get('functions')).some(([, each]) =>
    nodeAt(file, each, 'events'),
  );
  if (
    hasEvents ||
    (root.has('service') && root.has('provider') && !file.items(root.get('service')))
  )
    return {
      values: new ServerlessValues(file, params, root.get('resources')),
      rules: [...rulesOfServerless(root), ...rulesOfTemplate(root.inner('resources'))],
    };
  const values = new PlainValues(file, params);
  const resources = terraformResources(root);
  if (resources) return { values, rules: rulesOfTerraform(resources) };
  const listing = listingIn(root);
  if (listing) return { values, ...listing };
  return service && isMap(root.node)
    ? { values, rules: barePattern(service, nameOfFile(file.path), root.node) }
    : undefined;
}

class PlainValues extends DeployedValues {
  protected override computed(node: Node): unknown {
    return this.plain(node);
  }
}
