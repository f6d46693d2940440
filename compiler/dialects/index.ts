import { amqp } from './amqp.js';
import { azure } from './azure.js';
import { jms } from './jms.js';

export const DIALECTS = { amqp, jms, azure };
export type DialectName = keyof typeof DIALECTS;
