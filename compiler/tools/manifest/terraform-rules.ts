/** The rules among Terraform's resources, for AWS and for Service Bus. */
import {
  around,
  busRule,
  poller,
  subscription,
  type About,
  type CloudRule,
  type Settings,
} from './cloud-rule.js';
import { standIn } from './deployed-values.js';
import type { Resource } from './terraform-resources.js';

const CORRELATION_KEYS = {
  correlationId: 'correlation_id',
  messageId: 'message_id',
  to: 'to',
  replyTo: 'reply_to',
  subject: 'label',
  sessionId: 'session_id',
  replyToSessionId: 'reply_to_session_id',
  contentType: 'content_type',
  applicationProperties: 'properties',
};

export function rulesOfTerraform(resources: readonly Resource[]): CloudRule[] {
  return [...resources.flatMap(awsRulesOf), ...serviceBusRulesOf(resources)];
}

function awsRulesOf(resource: Resource): CloudRule[] {
  const { type, name, node, values } = resource;
  const about = (key: string): About => {
    const source = resource.sourceOf(key);
    const origin = values.has(key) ? values.get(key) : source ? standIn(source) : `of ${name}`;
    return {
      name,
      node,
      origin,
      state: values.get('state', 'is_enabled', 'enabled', 'desired_state'),
    };
  };
  switch (type) {
    case 'aws_cloudwatch_event_rule': {
      const isKnown = values.has('event_pattern');
      return unlessUnknown(
        isKnown,
        busRule(about('event_bus_name'), isKnown ? values.get('event_pattern') : node),
      );
    }
    case 'aws_sns_topic_subscription':
      return unlessUnknown(
        values.has('filter_policy'),
        subscription(
          about('topic_arn'),
          values.get('filter_policy'),
          values.get('filter_policy_scope'),
        ),
      );
    case 'aws_lambda_event_source_mapping': {
      const clue = values.list('topics').length > 0 ? 'Kafka' : undefined;
      return pollerOf('Lambda', { ...about('event_source_arn'), clue }, values);
    }
    case 'aws_pipes_pipe':
      return pollerOf('Pipes', about('source'), values.list('source_parameters')[0]);
    default:
      return [];
  }
}

function pollerOf(service: 'Lambda' | 'Pipes', about: About, holder?: Settings): CloudRule[] {
  const filters =
    holder?.list('filter_criteria').flatMap((criteria) => criteria.list('filter')) ?? [];
  const patterns = filters.map((filter) => filter.get('pattern'));
  return unlessUnknown(
    filters.every((filter) => filter.has('pattern')),
    poller(service, about, patterns),
  );
}

function unlessUnknown(isKnown: boolean, rules: CloudRule[]): CloudRule[] {
  return isKnown ? rules : rules.map((rule) => ({ ...rule, definition: undefined }));
}

/** The names of a topic and of one of its subscriptions, as far as they are known. */
type Names = readonly [topic?: string, subscription?: string];

function serviceBusRulesOf(resources: readonly Resource[]): CloudRule[] {
  const byAddress = new Map(resources.map((each) => [each.address, each]));
  const ofType = (type: string): Resource[] =>
    resources.filter((each) => each.type === `azurerm_servicebus_${type}`);
  const inId = (id = ''): Names =>
    (/\/topics\/([^/]+)(?:\/subscriptions\/([^/]+))?/i.exec(id)?.slice(1) as Names | undefined) ??
    [];
  const namesOfSubscription = ({ name, values, sourceOf }: Resource): Names => {
    const source = sourceOf('topic_id');
    const topic = inId(values.text('topic_id'))[0] ?? values.text('topic_name');
    return [topic ?? (source && (byAddress.get(source)?.name ?? source)), name];
  };
  const namesOfRule = ({ values, sourceOf }: Resource): Names => {
    const owner = byAddress.get(sourceOf('subscription_id') ?? '');
    if (owner) return namesOfSubscription(owner);
    const [topic, name] = inId(values.text('subscription_id'));
    return [topic ?? values.text('topic_name'), name ?? values.text('subscription_name')];
  };
  const rule = (
    [topic, name]: Names,
    own: string,
    { node }: Resource,
    definition?: object,
  ): CloudRule => ({
    service: 'Service Bus',
    name: [topic, name, own].join(' '),
    node,
    definition: definition && around(node, definition),
    origin: topic ?? `of ${name ?? own}`,
    subscription: name,
    ruleName: own,
  });
  const rules = ofType('subscription_rule').map((each) =>
    rule(namesOfRule(each), each.name, each, definitionOf(each.values)),
  );
  // A rule whose subscription is unknown may belong to any.
  if (rules.some((each) => each.subscription === undefined)) return rules;
  const defaults = ofType('subscription').map((each) =>
    rule(namesOfSubscription(each), 'Default', each, {}),
  );
  const keyOf = ({ origin, subscription: name }: CloudRule): string =>
    JSON.stringify([origin, name]);
  const withRules = new Set(rules.map(keyOf));
  return [...rules, ...defaults.filter((each) => !withRules.has(keyOf(each)))];
}

/** As the SDK writes a rule. Undefined if the plan does not know its filter yet. */
function definitionOf(values: Settings): object | undefined {
  const [correlation] = values.list('correlation_filter');
  const [sqlExpression, action] = [values.get('sql_filter'), values.get('action')];
  const isSql =
    values.text('filter_type') !== 'CorrelationFilter' && (sqlExpression ?? !correlation);
  if (isSql ? !sqlExpression : !correlation) return undefined;
  const fields = Object.entries(CORRELATION_KEYS).map(([key, written]) => [
    key,
    correlation?.get(written),
  ]);
  return {
    filter: isSql ? { sqlExpression } : (Object.fromEntries(fields) as object),
    action: action && { sqlExpression: action },
  };
}
