import { ownEntry } from '../../../runtime/index.js';
import type { Analysis } from '../../analyse.js';
import { activemq } from './activemq.js';
import { eventBridge } from './eventbridge.js';
import { lambda } from './lambda.js';
import { rabbitmq } from './rabbitmq.js';
import { serviceBus } from './service-bus.js';
import { sns } from './sns.js';
import type { Target } from './target.js';

/** Those that take SQL. */
export const TARGETS = { rabbitmq, activemq, 'service-bus': serviceBus };

/** Those that take patterns. */
export const AWS_TARGETS = { eventbridge: eventBridge, sns, lambda };

/** A policy or criteria can only be meant for their own service, while patterns are used on any event. */
export function impliedTarget({ plain }: Analysis): Target | undefined {
  if (ownEntry(plain, 'FilterPolicy')) return sns;
  return ownEntry(plain, 'FilterCriteria') ? lambda : undefined;
}
