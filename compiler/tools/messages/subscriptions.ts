/** What each subscription of a Service Bus topic receives of a message. */
import { addTo } from '../../../runtime/index.js';
import type { Analysis } from '../../analyse.js';
import { keyAmong, keysOf } from '../../front/structured/rule-parts.js';
import type { DefinedFilter } from '../manifest/filter-settings.js';
import { MessageCopy, type Sent } from './message-copy.js';

type Name = string | undefined;

interface Rule extends Partial<
  Pick<DefinedFilter, 'source' | 'topic' | 'subscription' | 'ruleName'>
> {
  readonly name: Name;
  readonly analysis: Analysis;
}

interface Rules {
  readonly filters: readonly Rule[];
  /** The default rules of the subscriptions that have no other. */
  readonly implied?: readonly Rule[];
}

interface DeadLetter {
  readonly reason: 'FilterException' | 'RuleActionException';
  readonly description: string;
}

const FAILED_FILTER: DeadLetter = { reason: 'FilterException', description: 'The filter fails.' };

const hasAction = ({ analysis }: Rule): boolean => analysis.actions.length > 0;

export class Subscriptions {
  private readonly byName: ReadonlyMap<Name, Rule>;
  private readonly implied: readonly Rule[];

  static areIn({ filters }: Rules): boolean {
    return filters.some((rule) => rule.subscription !== undefined || hasAction(rule));
  }

  /** Why their actions cannot be run, if they cannot. */
  static obstacleIn({ filters }: Rules): string | undefined {
    if (filters.some(({ analysis }) => analysis.actions.length > 1))
      return 'actions are not run, as a filter joins several rules that have one.';
    const isWritable = ({ analysis: { scope } }: Rule): boolean =>
      !scope.layout.isJsonText && scope.layout.paths.propertiesPath !== undefined;
    return filters.every(isWritable)
      ? undefined
      : 'actions are not run on these messages. Use the layout service-bus, without coerce.';
  }

  constructor({ filters, implied = [] }: Rules) {
    this.byName = new Map(filters.map((rule) => [rule.name, rule]));
    this.implied = implied;
  }

  /** The JSON of each copy, subscription by subscription, given the rules whose filters match and fail. */
  deliveriesOf(sent: Sent, matching: readonly Name[], failing: readonly Name[]): string[] {
    const rulesOf = (names: readonly Name[]): Rule[] =>
      names.flatMap((name) => this.byName.get(name) ?? []);
    const failed = new Set(rulesOf(failing));
    const bySubscription = new Map<string, Rule[]>();
    for (const rule of [...rulesOf(matching), ...failed, ...this.implied])
      addTo(bySubscription, `${rule.topic}/${rule.subscription}`.toLowerCase(), rule);
    return [...bySubscription.values()].flatMap((rules) => {
      const matched = rules.filter((rule) => !failed.has(rule));
      const plain = matched.filter((rule) => !hasAction(rule));
      return [
        ...(plain.length > 0 ? [delivery(plain, sent.text)] : []),
        ...matched.filter(hasAction).map((rule) => afterAction(rule, sent)),
        ...rules.flatMap((rule) =>
          failed.has(rule) ? delivery([rule], sent.text, FAILED_FILTER) : [],
        ),
      ];
    });
  }
}

function afterAction(rule: Rule, sent: Sent): string {
  const { actions, scope } = rule.analysis;
  const copy = new MessageCopy(sent, scope.layout, ruleNameOf(rule));
  const description = copy.run(actions.flat());
  if (description === undefined) return delivery([rule], copy.text);
  return delivery([rule], copy.text, { reason: 'RuleActionException', description });
}

/** In ARM, the names of the namespace, topic and subscription may come first. */
function ruleNameOf({ ruleName, source, name = '' }: Rule): string {
  const key = keyAmong(keysOf(source), 'name');
  const own = key && (source as Record<string, unknown>)[key];
  return typeof own === 'string' ? own.replace(/.*\//, '') : (ruleName ?? name);
}

function delivery(rules: readonly Rule[], message: string, deadLetter?: DeadLetter): string {
  const { topic, subscription } = rules[0] as Rule;
  const head = { topic, subscription, filters: rules.map(({ name }) => name), deadLetter };
  return `${JSON.stringify(head).slice(0, -1)},"message":${message}}`;
}
