/** The resources in the JSON of a Terraform plan or state. */
import type { Node } from 'yaml';
import { Settings } from './cloud-rule.js';
import { pairsOf } from './deployed-values.js';

export interface Resource {
  readonly type: string;
  /** Its own name in the cloud, or else that in Terraform. */
  readonly name: string;
  readonly address: string;
  readonly node: Node;
  /** A plan leaves out what it does not know yet. */
  readonly values: Settings;
  /** For a value that a plan does not know: the address of the one resource that it comes from. */
  readonly sourceOf: (key: string) => string | undefined;
}

/** Undefined if the file is none of Terraform's. */
export function terraformResources(root: Settings): Resource[] | undefined {
  const isShown = root.has('planned_values') || (root.has('format_version') && root.has('values'));
  if (!isShown && !root.has('terraform_version')) return undefined;
  const top = new Settings(root.file, root.get('planned_values', 'values')).inner('root_module');
  const expressions = new Map(expressionsIn(root.inner('configuration').inner('root_module'), ''));
  return resourcesIn(isShown ? top : root, expressions);
}

function expressionsIn(module: Settings, prefix: string): [string, Settings][] {
  const { file } = module;
  return [
    ...module
      .list('resources')
      .map((each): [string, Settings] => [
        prefix + (each.text('address') ?? ''),
        each.inner('expressions'),
      ]),
    ...pairsOf(file, module.get('module_calls')).flatMap(([name, call]) =>
      expressionsIn(new Settings(file, call).inner('module'), `${prefix}module.${name}.`),
    ),
  ];
}

/** `terraform show` has `values` in modules, and a state file has `instances`. */
function resourcesIn(module: Settings, expressions: ReadonlyMap<string, Settings>): Resource[] {
  const prefix = module.has('address') ? `${module.text('address')}.` : '';
  const managed = module.list('resources').filter((each) => each.text('mode') !== 'data');
  const own = managed.flatMap((resource) => {
    const [type = '', address = ''] = [resource.text('type'), resource.text('address')];
    const written = expressions.get(address.replace(/\[[^\]]*\]/g, ''));
    const sourceOf = (key: string): string | undefined => {
      const references = written?.inner(key).list('references') ?? [];
      const source = oneResourceIn(references.map(({ node }) => String(node?.toJSON())));
      return source && prefix + source;
    };
    const instances = resource.has('values') ? [resource] : resource.list('instances');
    return instances.flatMap((instance): Resource[] => {
      const node = instance.get('values', 'attributes');
      const values = new Settings(module.file, node);
      const name =
        values.text('name') ??
        `${resource.text('name')} ${instance.text('index', 'index_key') ?? ''}`;
      return node ? [{ type, name, address, node, values, sourceOf }] : [];
    });
  });
  return [
    ...own,
    ...module.list('child_modules').flatMap((child) => resourcesIn(child, expressions)),
  ];
}

/** Terraform lists an attribute, and then each start of it. Anything else, such as `each.key`, leaves the choice open. */
function oneResourceIn([attribute = '', ...starts]: readonly string[]): string | undefined {
  const isPlain =
    starts.every((start) => attribute.startsWith(start)) && !/^(each|count)\./.test(attribute);
  if (!isPlain || attribute === '') return undefined;
  return /^(var|local|module)\./.test(attribute)
    ? attribute
    : attribute.replace(/^([^.]+\.[^.]+)\.(id|arn|name|stream_arn)$/, '$1');
}
