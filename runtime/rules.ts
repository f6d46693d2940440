import { type Failure, TYPE_MISMATCH } from './values.js';

/** Where dialects give one operator different meanings. */
export interface Rules {
  /** The result of comparing unlike kinds. */
  readonly unlike: Failure | false;
  readonly ordersOnlyNumbers: boolean;
  readonly timestampIsNumber: boolean;
  readonly remainderNeedsWholeNumbers: boolean;
}

export const AMQP: Rules = {
  unlike: TYPE_MISMATCH,
  ordersOnlyNumbers: false,
  timestampIsNumber: false,
  remainderNeedsWholeNumbers: true,
};

export const JMS: Rules = {
  unlike: false,
  ordersOnlyNumbers: true,
  timestampIsNumber: true,
  remainderNeedsWholeNumbers: false,
};
