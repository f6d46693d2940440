import { amqp } from './amqp.js';
import { jms } from './jms.js';

export const DIALECTS = { amqp, jms };
export type DialectName = keyof typeof DIALECTS;
