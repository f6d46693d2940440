import { oneOf } from '../../diagnostics/quote.js';
import { withPayload } from './body/body-layout.js';
import { jsonLayout } from './json/json-layout.js';
import { amqplib } from './named/amqplib.js';
import { sns, sqs } from './named/aws.js';
import { lambda } from './named/lambda.js';
import { confluent, kafka, kafkaRecord } from './named/kafka.js';
import { flat, headers, nats } from './named/plain.js';
import { rhea, wire } from './named/rhea.js';
import { serviceBus } from './named/service-bus.js';
import { describedLayout } from './objects/described-layout.js';
import type { CustomLayout } from './objects/field-paths.js';
import type { MessageLayout } from './objects/message-layout.js';

const DESCRIBED = {
  rhea,
  flat,
  json: jsonLayout(),
  wire,
  'service-bus': serviceBus,
  amqplib,
  kafka,
  'kafka-record': kafkaRecord,
  confluent,
  headers,
  nats,
  sqs,
  sns,
  lambda,
} satisfies Record<string, MessageLayout>;

export type LayoutName = keyof typeof DESCRIBED;

export const LAYOUTS = Object.fromEntries(
  Object.entries(DESCRIBED).map(([name, layout]) => [name, withPayload(layout)]),
) as Record<LayoutName, MessageLayout>;

/** Its own entries come last, and so win however they are spelt. */
export function customLayout({ extends: name, ...own }: CustomLayout): MessageLayout {
  if (name === undefined) return withPayload(describedLayout('custom', own, { form: 'custom' }));
  const bases = Object.values(LAYOUTS).filter(({ description }) => description);
  const base = bases.find((each) => each.name === name)?.description;
  if (base === undefined)
    throw new TypeError(
      `A layout can extend ${oneOf(bases.map((each) => each.name))}, not "${name}".`,
    );
  return customLayout({
    body: base.body,
    ...own,
    sections: { ...base.sections, ...own.sections },
    fields: { ...base.fields, ...own.fields },
  });
}
