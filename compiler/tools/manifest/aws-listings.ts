/** The rules that the AWS command prints, and the policies and criteria that it takes as files. */
import type { Node } from 'yaml';
import {
  busRule,
  poller,
  Settings,
  subscription,
  type CloudRule,
  type ServiceName,
} from './cloud-rule.js';
import { RESOURCES, withState } from './cloudformation-rules.js';

const LISTS = ['Rules', 'EventSourceMappings'];

/** These lists hold no filters. */
const SUMMARIES = new Map([
  ['Subscriptions', 'aws sns get-subscription-attributes'],
  ['Pipes', 'aws pipes describe-pipe'],
]);

/** Undefined if it is none of them. */
export function listingIn(root: Settings): { rules: CloudRule[]; advice?: string } | undefined {
  const { file } = root;
  const isList = (key: string): boolean => file.items(root.get(key)) !== undefined;
  for (const [key, command] of SUMMARIES)
    if (isList(key))
      return { rules: [], advice: `This list shows no filters. Use \`${command}\`.` };
  const list = LISTS.find(isList);
  if (list) return { rules: root.list(list).flatMap((each) => listed(each) ?? []) };
  const all = (file.items(root.node) ?? [root.node]).map((node) =>
    listed(new Settings(file, node)),
  );
  return all.some(Boolean) ? { rules: all.flatMap((rules) => rules ?? []) } : undefined;
}

/** A file that is nothing but a pattern, for a service that the command line names. */
export function barePattern(service: ServiceName, name: string, node: Node): CloudRule[] {
  if (service === 'SNS') return subscription({ name, node }, node);
  return service === 'Lambda'
    ? poller(service, { name, node }, [node])
    : busRule({ name, node }, node);
}

export function nameOfFile(path: string): string {
  return /([^/\\.]*)[^/\\]*$/.exec(path)?.[1] ?? '';
}

function listed(outer: Settings): CloudRule[] | undefined {
  const item =
    outer.inner('Attributes').has('TopicArn') || outer.inner('Attributes').has('FilterPolicy')
      ? outer.inner('Attributes')
      : outer;
  const { node, file } = item;
  if (node === undefined) return undefined;
  const ending = item.text('FunctionArn', 'Endpoint')?.replace(/^arn:.*:function:|^arn:.*:/, '');
  const about = { name: item.text('Name') ?? ending ?? nameOfFile(file.path), node };
  if (item.list('Filters').some((filter) => filter.has('Pattern')))
    return poller('Lambda', about, node);
  const type = typeOf(item);
  return type === undefined ? undefined : withState(RESOURCES.get(type), about, item);
}

function typeOf(item: Settings): string | undefined {
  if (item.has('EventPattern') || (item.has('Name') && item.has('ScheduleExpression')))
    return 'AWS::Events::Rule';
  if (item.has('FilterPolicy') || item.has('SubscriptionArn')) return 'AWS::SNS::Subscription';
  if (item.has('FilterCriteria') || item.has('UUID')) return 'AWS::Lambda::EventSourceMapping';
  return item.has('SourceParameters') ? 'AWS::Pipes::Pipe' : undefined;
}
