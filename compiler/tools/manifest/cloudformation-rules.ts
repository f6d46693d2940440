/** The rules among the resources of CloudFormation and SAM. */
import type { Node } from 'yaml';
import {
  busRule,
  poller,
  Settings,
  subscription,
  type About,
  type CloudRule,
} from './cloud-rule.js';
import { pairsOf } from './deployed-values.js';

type Reader = (about: About, properties: Settings) => CloudRule[];

const eventRule: Reader = (about, properties) =>
  busRule(
    { ...about, origin: properties.get('EventBusName') },
    properties.get('EventPattern', 'Pattern'),
  );

const snsSubscription: Reader = (about, properties) =>
  subscription(
    { ...about, origin: properties.get('TopicArn', 'Topic') },
    properties.get('FilterPolicy'),
    properties.get('FilterPolicyScope'),
  );

const mapping: Reader = (about, properties) => {
  const isKafka = properties.has('Topics') || properties.has('SelfManagedEventSource');
  const clue = isKafka ? 'Kafka' : properties.has('Queues') ? 'MQ' : about.clue;
  const origin = properties.get('EventSourceArn', 'Queue', 'Stream', 'Broker');
  return poller('Lambda', { ...about, origin, clue }, properties.get('FilterCriteria'));
};

const pipe: Reader = (about, properties) => {
  const parameters = properties.inner('SourceParameters');
  const clue = pairsOf(properties.file, parameters.node).find(([key]) =>
    key.endsWith('Parameters'),
  )?.[0];
  return poller(
    'Pipes',
    { ...about, origin: properties.get('Source'), clue },
    parameters.get('FilterCriteria'),
  );
};

/** By the type of a resource. The AWS command prints them with the same keys. */
export const RESOURCES = new Map<string, Reader>([
  ['AWS::Events::Rule', eventRule],
  ['AWS::SNS::Subscription', snsSubscription],
  ['AWS::Lambda::EventSourceMapping', mapping],
  ['AWS::Pipes::Pipe', pipe],
]);

const SAM_EVENTS = new Map<string, Reader>([
  ['EventBridgeRule', eventRule],
  ['CloudWatchEvent', eventRule],
  ['SNS', snsSubscription],
  ...['SQS', 'Kinesis', 'DynamoDB', 'MSK', 'SelfManagedKafka', 'MQ'].map(
    (type): [string, Reader] => [type, mapping],
  ),
]);

export function rulesOfTemplate(template: Settings): CloudRule[] {
  const { file } = template;
  return pairsOf(file, template.get('Resources')).flatMap(([id, node]) => {
    if (node === undefined) return [];
    if (id.startsWith('Fn::')) warnOfUnread(template, id, node);
    const resource = new Settings(file, node);
    const rules = rulesOfResource(
      { name: id, node },
      resource.text('Type'),
      resource.inner('Properties'),
    );
    return rules.map((rule) => ({ ...rule, condition: resource.text('Condition') }));
  });
}

export function withState(
  read: Reader | undefined,
  about: About,
  properties: Settings,
): CloudRule[] {
  return (
    read?.({ ...about, state: properties.get('State', 'Enabled', 'DesiredState') }, properties) ??
    []
  );
}

function rulesOfResource(
  about: About,
  type = 'AWS::Events::Rule',
  properties: Settings,
): CloudRule[] {
  const { file } = properties;
  const { name: id } = about;
  // A topic's own list of subscriptions has no place for a policy.
  if (type === 'AWS::SNS::Topic')
    return properties
      .list('Subscription')
      .flatMap(({ node = about.node }) =>
        subscription({ name: `${id} Subscription`, node, origin: `\${${id}}` }),
      );
  if (!type.startsWith('AWS::Serverless::'))
    return withState(RESOURCES.get(type), about, properties);
  return pairsOf(file, properties.get('Events')).flatMap(([name, node = about.node]) => {
    const event = new Settings(file, node);
    const clue = event.text('Type') ?? '';
    // SAM names the resource so.
    return withState(
      SAM_EVENTS.get(clue),
      { name: id + name, node, clue },
      event.inner('Properties'),
    );
  });
}

function warnOfUnread({ file }: Settings, key: string, node: Node): void {
  const [start, end] = node.range ?? [];
  if (key === 'Fn::Transform' || /Pattern|FilterPolicy/.test(file.text.slice(start, end)))
    file.warn(
      node,
      'filtc does not make the resources of a loop or a macro, so their rules are not read.',
      'Give it the output of `aws cloudformation get-template --template-stage Processed --query TemplateBody`.',
    );
}
