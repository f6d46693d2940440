/** The rules among the events of the functions in serverless.yml. */
import { isMap, isScalar, type Node } from 'yaml';
import { busRule, poller, Settings, subscription, type CloudRule } from './cloud-rule.js';
import { nodeAt, pairsOf } from './deployed-values.js';

const POLLED = /^(sqs|stream|msk|kafka|activemq|rabbitmq)$/;

export function rulesOfServerless(root: Settings): CloudRule[] {
  const { file } = root;
  return pairsOf(file, root.get('functions')).flatMap(([name, settings]) =>
    new Settings(file, settings)
      .list('events')
      .flatMap(({ node }) => pairsOf(file, node))
      .flatMap(([kind, node]) => rulesOfEvent(name, kind, new Settings(file, node))),
  );
}

function rulesOfEvent(name: string, kind: string, event: Settings): CloudRule[] {
  const { node, file } = event;
  if (node === undefined) return [];
  // An event without settings is only the name of its source.
  const origin = isMap(node) ? event.get('arn', 'topicName', 'eventBus') : node;
  const about = { name, node, origin, state: event.get('enabled') };
  if (kind === 'eventBridge' || kind === 'cloudwatchEvent')
    return busRule(about, event.get('pattern', 'event'));
  if (kind === 'sns')
    return subscription(about, event.get('filterPolicy'), event.get('filterPolicyScope'));
  if (!POLLED.test(kind)) return [];
  const given = event.get('filterPatterns');
  const patterns = file.items(referredTo(event, given) ?? given);
  const rules = poller('Lambda', { ...about, clue: event.text('type') ?? kind }, patterns);
  return given && !patterns
    ? rules.map((rule) => ({ ...rule, node: given, definition: undefined }))
    : rules;
}

/** For a list that the file keeps elsewhere, as `${self:custom.filters}`. */
function referredTo({ file }: Settings, node: Node | undefined): Node | undefined {
  const path = /^\$\{self:([\w.-]+)\}$/.exec((isScalar(node) && node.source) || '')?.[1];
  return path === undefined ? undefined : nodeAt(file, file.root, ...path.split('.'));
}
