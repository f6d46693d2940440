/** A rule as a file deploys it, before any of its values is computed. */
import { isNode, isScalar, Pair, Scalar, YAMLMap, YAMLSeq, type Node } from 'yaml';
import type { ConfigFile } from './config-file.js';
import { nodeAt, type DeployedValues } from './deployed-values.js';

export type ServiceName = 'EventBridge' | 'SNS' | 'Lambda' | 'Pipes' | 'Service Bus';

export interface CloudRule {
  readonly service: ServiceName;
  readonly name: string;
  /** Where it stands. */
  readonly node: Node;
  /** The filter as `compile` takes it, around the file's own nodes. Undefined if it is made only at deployment. */
  readonly definition: Node | undefined;
  /** Its bus, its topic, or what it polls. */
  readonly origin?: Node | string;
  /** Words that show what it polls, such as the type of an event. */
  readonly clue?: string;
  readonly subscription?: string;
  /** What Service Bus calls it. */
  readonly ruleName?: string;
  /** Such as `DISABLED`, or false. */
  readonly state?: Node;
  readonly condition?: string;
}

export interface CloudSource {
  readonly values: DeployedValues;
  readonly rules: readonly CloudRule[];
  /** What to say if there are none. */
  readonly advice?: string;
}

/** What a reader knows of a rule beside its filter. */
export type About = Omit<CloudRule, 'service' | 'definition'>;

/** The settings of one resource or event. An empty one counts as not set. */
export class Settings {
  constructor(
    readonly file: ConfigFile,
    readonly node: Node | undefined,
  ) {}

  /** The first of these that is set. */
  get(...keys: string[]): Node | undefined {
    const isEmpty = (node: Node): boolean =>
      isScalar(node) && (node.value === null || node.value === '');
    return keys
      .map((key) => nodeAt(this.file, this.node, key))
      .find((node) => node && !isEmpty(node));
  }

  has(key: string): boolean {
    return nodeAt(this.file, this.node, key) !== undefined;
  }

  /** As it was written. */
  text(...keys: string[]): string | undefined {
    const node = this.get(...keys);
    return isScalar(node) ? node.source : undefined;
  }

  inner(key: string): Settings {
    return new Settings(this.file, this.get(key));
  }

  list(key: string): Settings[] {
    return (this.file.items(this.get(key)) ?? []).map((item) => new Settings(this.file, item));
  }
}

/** A rule with a schedule alone has no pattern, and is none to filtc. */
export function busRule(about: About, pattern: Node | undefined): CloudRule[] {
  if (pattern === undefined) return [];
  return [
    {
      ...about,
      service: 'EventBridge',
      node: pattern,
      definition: around(pattern, { eventBridge: pattern }),
    },
  ];
}

export function subscription(about: About, policy?: Node, scope?: Node): CloudRule[] {
  const node = policy ?? about.node;
  return [
    {
      ...about,
      service: 'SNS',
      node,
      definition: around(node, { FilterPolicy: policy, FilterPolicyScope: scope }),
    },
  ];
}

/** It takes the criteria as AWS writes them, or the pattern of each filter. */
export function poller(
  service: 'Lambda' | 'Pipes',
  about: About,
  criteria: Node | readonly (Node | undefined)[] | undefined,
): CloudRule[] {
  const isWhole = criteria === undefined || isNode(criteria);
  const node = (isWhole ? criteria : criteria[0]) ?? about.node;
  const FilterCriteria = isWhole
    ? criteria
    : { Filters: criteria.map((Pattern) => around(Pattern ?? node, { Pattern })) };
  return [{ ...about, service, node, definition: around(node, { FilterCriteria }) }];
}

/** Turns data with nodes in it into a node, whose own parts stand at `place`. What is undefined is left out. */
export function around(place: Node, data: object): Node {
  if (isNode(data)) return data;
  const node = Object.assign(Array.isArray(data) ? new YAMLSeq() : new YAMLMap(), {
    range: place.range,
  });
  for (const [key, value] of Object.entries(data) as [string, object | undefined][]) {
    if (value === undefined) continue;
    if (node instanceof YAMLSeq) node.add(around(place, value));
    else node.add(new Pair(Object.assign(new Scalar(key), { source: key }), around(place, value)));
  }
  return node;
}
