/** How each service hands out messages, and so how its rules are read and reviewed. */
import type { ReviewOptions } from '../../analysis/review/inquiry.js';
import type { RecordSource } from '../../back/layouts/named/lambda.js';
import type { CompileOptions } from '../../options.js';
import { eventBridge } from '../portability/eventbridge.js';
import { pollerTarget, type Poller } from '../portability/lambda.js';
import { sns } from '../portability/sns.js';
import type { Target } from '../portability/target.js';
import type { ServiceName } from './cloud-rule.js';

export interface Channel {
  readonly service: ServiceName;
  /** What the rules that are reviewed together belong to. */
  readonly noun: 'bus' | 'topic' | 'mapping' | 'pipe';
  readonly options: CompileOptions;
  readonly target?: Target;
  readonly review: ReviewOptions;
}

const ON_RECORDS: CompileOptions = { dialect: 'event', layout: 'lambda' };

const CHANNELS = {
  EventBridge: {
    noun: 'bus',
    options: { dialect: 'event', layout: 'json' },
    target: eventBridge,
    review: { allowsGaps: true },
  },
  SNS: {
    noun: 'topic',
    options: { dialect: 'event', layout: 'sns' },
    target: sns,
    review: { everyMessage: 'body IS NOT NULL' },
  },
  'Service Bus': {
    noun: 'topic',
    options: { dialect: 'azure', layout: 'service-bus' },
    review: {},
  },
} as const;

/** In the order in which they are tried. */
const SOURCE_WORDS: readonly (readonly [RecordSource, RegExp])[] = [
  ['SQS', /sqs/i],
  ['DynamoDB', /dynamodb|SimpleTable/i],
  ['Kinesis', /kinesis/i],
  ['Kafka', /kafka|msk/i],
  ['MQ', /mq/i],
];

/** What every record of a queue has. The others are streams, which keep what a filter passes over. */
const QUEUED: Partial<Record<RecordSource, string>> = {
  SQS: 'body IS NOT NULL',
  MQ: 'data IS NOT NULL AND redelivered = FALSE',
};

export function isPoller(service: ServiceName): service is Poller {
  return service === 'Lambda' || service === 'Pipes';
}

export function sourceNamedIn(words: string): RecordSource | undefined {
  return SOURCE_WORDS.find(([, pattern]) => pattern.test(words))?.[0];
}

/** `source` is what a poller is known to poll, and `likely` what its filters suggest. */
export function channelOf(service: ServiceName, source?: RecordSource, likely = source): Channel {
  if (!isPoller(service)) return { service, ...CHANNELS[service] };
  const everyMessage = likely && QUEUED[likely];
  const fateInGap = `On ${likely}, ${service} deletes it unread.`;
  return {
    service,
    noun: service === 'Lambda' ? 'mapping' : 'pipe',
    options: ON_RECORDS,
    target: pollerTarget(service, source),
    review: { allowsOverlaps: true, allowsGaps: !everyMessage, everyMessage, fateInGap },
  };
}
