/** The rules in the files that deploy them: those of AWS, and Terraform's for Service Bus too. */
import { isNode, type Node } from 'yaml';
import { addTo, ownEntry } from '../../../runtime/index.js';
import { analyse } from '../../analyse.js';
import type { RecordSource } from '../../back/layouts/named/lambda.js';
import { FilterError, type Diagnostic, type Path } from '../../diagnostics/diagnostic.js';
import { quote } from '../../diagnostics/quote.js';
import type { Scope } from '../../front/check/scope.js';
import type { FilterDefinition } from '../../front/structured/definition.js';
import { writeInOrder } from '../../front/structured/ordered-json.js';
import { scopeOf, type CompileOptions } from '../../options.js';
import type { Target } from '../portability/target.js';
import { channelOf, isPoller, sourceNamedIn } from './channels.js';
import type { CloudRule, ServiceName } from './cloud-rule.js';
import { cloudSourceIn } from './cloud-sources.js';
import type { ConfigFile } from './config-file.js';
import { nodeAt, standIn, Undecided, type DeployedValues } from './deployed-values.js';
import { ExportNames } from './export-names.js';
import { defineFilter } from './filter-settings.js';
import type { FileRule, RuleFile } from './rule-file.js';

const OF_AWS: readonly ServiceName[] = ['EventBridge', 'SNS', 'Lambda'];

/** What a subscription or a poller without a filter has. */
const NO_FILTER = {
  SNS: { FilterPolicy: {} },
  Lambda: { FilterCriteria: {} },
  Pipes: { FilterCriteria: {} },
  'Service Bus': true,
  EventBridge: false,
};

/** Undefined if the file is none of them. */
export function cloudRulesIn(
  file: ConfigFile,
  target?: Target,
): Omit<RuleFile, 'path' | 'warnings'> | undefined {
  const named = OF_AWS.find((service) => service === target?.name);
  const source = file.hasSetting('filters') ? undefined : cloudSourceIn(file, named);
  if (source === undefined) return undefined;
  const reader = new RuleReader(file, source.values, named ? undefined : target);
  // Those with a filter have the first choice of a name.
  const withFilter = new Set(
    source.rules.filter(({ definition }) => !definition || holdsFilter(file, definition)),
  );
  for (const rule of new Set([...withFilter, ...source.rules]))
    reader.read(rule, withFilter.has(rule));
  reader.warnOfRivals();
  source.values.warnOfStrangers();
  const rules = reader.withPeers();
  // Service Bus's default rules are no filters of the file, as in its other files.
  const isDefault = ({ isImplied, subscription }: FileRule): boolean =>
    isImplied === true && subscription !== undefined;
  const [filters, implied] = [rules.filter((rule) => !isDefault(rule)), rules.filter(isDefault)];
  const undecided = reader.leftOut.map(({ name }) => name);
  if (withFilter.size === 0)
    file.error(
      file.root,
      'The file has no rule with a filter.',
      source.advice ??
        'filtc reads those of EventBridge, SNS, Lambda, Pipes and Service Bus. A schedule has none.',
    );
  const { options } = filters[0]?.channel ?? channelOf('EventBridge');
  return { noun: 'rule', options, scope: reader.scopeFor(options), filters, implied, undecided };
}

class RuleReader {
  private readonly rules: FileRule[] = [];
  readonly leftOut: CloudRule[] = [];
  private readonly names = new ExportNames();
  private readonly scopes = new Map<CompileOptions, Scope>();
  /** By the queue. */
  private readonly pollers = new Map<string, (readonly [FileRule, Node])[]>();

  constructor(
    private readonly file: ConfigFile,
    private readonly values: DeployedValues,
    /** For the rules of a service that has none of its own. */
    private readonly target: Target | undefined,
  ) {}

  scopeFor(options: CompileOptions): Scope {
    if (!this.scopes.has(options)) this.scopes.set(options, scopeOf(options));
    return this.scopes.get(options) as Scope;
  }

  read(written: CloudRule, hasFilter: boolean): void {
    const rule = { ...written, name: this.names.take(written.name) };
    try {
      if (rule.condition === undefined || this.values.holds(rule.condition)) this.define(rule);
    } catch (error) {
      if (!(error instanceof Undecided)) throw error;
      if (!hasFilter) return;
      this.leftOut.push(rule);
      const hint = rule.definition
        ? 'To check it, give each value that it needs with -p NAME=VALUE.'
        : 'Check it as it is deployed, in the state or in the output of the AWS command.';
      this.file.warn(rule.node, `${quote(rule.name)} is left out, as ${error.message}.`, hint);
    }
  }

  /** A rule that is left out may take any message of its topic, so that has no sure gap. */
  withPeers(): FileRule[] {
    const peers = new Map<string, string[]>();
    for (const rule of this.leftOut)
      addTo(peers, `${rule.service} ${this.originOf(rule)}`, rule.name);
    return this.rules.map((rule) => ({
      ...rule,
      undecidedPeers: peers.get(`${rule.channel?.service} ${rule.topic}`),
    }));
  }

  /** Pollers of one queue take turns, so a filter does not choose among them. */
  warnOfRivals(): void {
    for (const all of this.pollers.values()) {
      for (const [rule, node] of all.filter(([each]) => each.parts?.length)) {
        const [rival] = all.find(([other]) => other !== rule) ?? [];
        if (rival === undefined) continue;
        const message = `${quote(rule.name)} polls the same queue as ${quote(rival.name)}. What it gets and does not match is deleted, and never reaches the other.`;
        this.file.warn(node, message, 'Give each a queue of its own, behind a topic or a bus.');
      }
    }
  }

  private define(rule: CloudRule): void {
    const { file, values } = this;
    const { service, name, definition, state, subscription, ruleName } = rule;
    if (definition === undefined) throw new Undecided('its filter is made at deployment');
    const computed = values.of(definition) as object;
    const isImplied =
      !FILTER_KEYS.some((key) => ownEntry(computed, key) !== undefined) ||
      writeInOrder(computed) === '{"FilterCriteria":{"Filters":[]}}';
    const source = (isImplied ? NO_FILTER[service] : computed) as FilterDefinition;
    const text = writeInOrder(source);
    const topic = this.originOf(rule);
    const polled = isPoller(service) ? this.sourceOf(rule, topic) : undefined;
    const channel = channelOf(
      service,
      polled,
      polled ?? (/"body\b/.test(text) ? 'SQS' : undefined),
    );
    const [scope, unknowns] = [this.scopeFor(channel.options), values.unknownsIn(text)];
    if (unknowns.length > 0) requireShape(source, scope, unknowns);
    const placed = {
      name,
      source,
      node: definition,
      topic,
      subscription,
      isComputed: () => service !== 'Service Bus',
    };
    const filter = defineFilter(
      file,
      placed,
      scope,
      isImplied ? undefined : (channel.target ?? this.target),
    );
    if (/^(disabled|stopped|false)$/i.test(values.textOf(state) ?? '')) {
      if (!isImplied)
        file.warn(
          state as Node,
          `${quote(name)} is disabled.`,
          'It is checked, but gets no events.',
        );
      return;
    }
    if (filter === undefined || source === false) return;
    const whole: FileRule = { ...filter, unknowns, channel, ruleName, isImplied };
    const defined = isPoller(service)
      ? { ...whole, parts: this.filtersOf(whole, definition) }
      : whole;
    this.rules.push(defined);
    if (polled === 'SQS' && topic !== undefined) addTo(this.pollers, topic, [defined, rule.node]);
  }

  /** Each filter of a poller's criteria, as a rule. */
  private filtersOf(rule: FileRule, definition: Node): FileRule[] {
    const { plain, scope } = rule.analysis;
    const all = ownEntry(ownEntry(plain, 'FilterCriteria'), 'Filters') as object[];
    if (all.length === 1) return [rule];
    return all.map((filter, at) => {
      const source = { FilterCriteria: { Filters: [filter] } };
      return {
        ...rule,
        ...this.file.placeOf(this.file.follow(definition, ['FilterCriteria', 'Filters', at])),
        name: `${rule.name}[${at}]`,
        source,
        analysis: analyse(source, scope),
        unknowns: this.values.unknownsIn(writeInOrder(filter)),
      };
    });
  }

  /** The same for a name, its ARN, and the attributes of its resource. */
  private originOf({ service, origin, name }: CloudRule): string | undefined {
    let text: string | undefined;
    try {
      text = isNode(origin) ? this.values.textOf(origin) : origin;
    } catch (error) {
      if (!(error instanceof Undecided)) throw error;
      return `of ${name}`;
    }
    text = text?.replace(/\.(Topic)?(Name|Arn)\}$/, '}');
    if (service !== 'EventBridge') return text;
    const bus = (text ?? 'default').replace(/^arn:.*:event-bus\//, '');
    return (bus.startsWith('${') && this.values.nameOf?.(bus.slice(2, -1))) || bus;
  }

  private sourceOf({ clue = '' }: CloudRule, origin = ''): RecordSource | undefined {
    const [, service, resource = ''] =
      /^arn:(?:\$\{[^}]*\}|[^:])*:([^:]*)|^\$\{(.*)\}$/.exec(origin) ?? [];
    const type =
      /(?:^|\.)(aws_\w+)\./.exec(resource)?.[1] ??
      this.values.typeOf?.(resource.replace(/\..*/, ''));
    return sourceNamedIn(clue) ?? sourceNamedIn(service ?? type ?? '');
  }
}

const FILTER_KEYS = ['eventBridge', 'FilterPolicy', 'FilterCriteria', 'filter'];

function holdsFilter(file: ConfigFile, definition: Node): boolean {
  const filters = nodeAt(file, definition, 'FilterCriteria', 'Filters');
  return (
    FILTER_KEYS.some((key) => nodeAt(file, definition, key)) && file.items(filters)?.length !== 0
  );
}

/** An unknown value may turn out to be a number, a block of addresses or a whole part, and then is no mistake. */
function requireShape(source: FilterDefinition, scope: Scope, unknowns: readonly string[]): void {
  try {
    analyse(source, scope);
  } catch (error) {
    if (!(error instanceof FilterError)) throw error;
    const isTheCause = ({ path = [] }: Diagnostic): boolean => {
      const part = writeInOrder(partAt(source, path));
      return unknowns.some((name) => part.includes(standIn(name)));
    };
    if (error.diagnostics.every(isTheCause))
      throw new Undecided(`its form depends on ${quote(unknowns[0] ?? '')}`);
  }
}

/** The last part on the way. Text on the way is entered, if it is JSON. */
function partAt(source: unknown, [step, ...rest]: Path): unknown {
  if (step === undefined) return source;
  try {
    const inner = ownEntry(typeof source === 'string' ? JSON.parse(source) : source, String(step));
    return inner === undefined ? source : partAt(inner, rest);
  } catch {
    return source;
  }
}
