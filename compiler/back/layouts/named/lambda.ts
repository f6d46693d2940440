/** One record of an event that Lambda or Pipes has polled. */
import { BATCH_KEYS } from '../../../../runtime/index.js';
import type { JsonObject } from '../../../tree/json-values.js';
import { describedLayout } from '../objects/described-layout.js';

const POLLED = 'eventSource eventSourceARN eventSourceKey awsRegion';

/** By their source, the keys that a filter sees at the top of a record. The payload's comes first. */
export const RECORD_KEYS = {
  SQS: `body messageId receiptHandle attributes messageAttributes md5OfBody md5OfMessageAttributes ${POLLED}`,
  Kinesis: `data partitionKey sequenceNumber approximateArrivalTimestamp kinesisSchemaVersion encryptionType eventID eventName eventVersion invokeIdentityArn ${POLLED}`,
  DynamoDB: `dynamodb eventName eventID eventVersion userIdentity ${POLLED}`,
  Kafka: `value key topic partition offset timestamp timestampType headers keySchemaMetadata valueSchemaMetadata ${POLLED}`,
  MQ: `data redelivered basicProperties messageID messageType deliveryMode replyTo type expiration priority correlationId correlationID destination timestamp brokerInTime brokerOutTime properties ${POLLED}`,
};

export type RecordSource = keyof typeof RECORD_KEYS;

export const lambda = describedLayout(
  'lambda',
  { sections: { application_properties: { path: '', as: 'lambda-record' } }, body: 'body' },
  {
    otherKeys: ['kinesis', ...Object.values(RECORD_KEYS)].join(' ').split(' '),
    fromRecord(record: JsonObject): JsonObject {
      const key = BATCH_KEYS.find((each) => each in record);
      if (key === undefined) return record;
      throw new TypeError(`this is a whole event. Give each record in its "${key}" by itself.`);
    },
  },
);
