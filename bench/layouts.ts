import type { ServiceBusReceivedMessage } from '@azure/service-bus';
import type { ConsumeMessage } from 'amqplib';
import type { KafkaMessage } from 'kafkajs';
import { compile, type CompileOptions } from '../compiler/exports/index.js';
import { countMatches } from '../compiler/tools/timing/count-matches.js';
import { race } from '../compiler/tools/timing/race.js';
import { duration, table, times } from '../compiler/tools/timing/table.js';
import { receivedFromServiceBus, throughAmqplib, throughKafka } from './support/client-messages.js';
import { encode, makeOrders, type OrderProperties } from './support/orders.js';
import { publish, verdicts } from './support/report.js';

const FILTER = "color = 'red' AND weight > 3";
const orders = makeOrders(4096, 0.1);

function measure<Message>(
  name: string,
  options: CompileOptions,
  messages: Message[],
  byHand: (message: Message) => boolean,
): { name: string; filtc: number; byHand: number } {
  const { test } = compile(FILTER, options);
  if (messages.some((message) => test(message) !== byHand(message)))
    throw new Error(`The predicates disagree on ${name}.`);
  return {
    name,
    ...race(
      { filtc: countMatches(test, messages), byHand: countMatches(byHand, messages) },
      messages.length,
      1,
    ),
  };
}

const asTexts = (properties: object): Record<string, string> =>
  Object.fromEntries(Object.entries(properties).map(([name, value]) => [name, String(value)]));

export function run(): void {
  const results = [
    measure(
      'service-bus',
      { layout: 'service-bus' },
      orders.map((order) => receivedFromServiceBus(encode(order))),
      ({ applicationProperties: p }: ServiceBusReceivedMessage) => {
        return p?.color === 'red' && typeof p.weight === 'number' && p.weight > 3;
      },
    ),
    measure(
      'amqplib',
      { layout: 'amqplib' },
      orders.map((order) =>
        throughAmqplib(order.subject, { headers: order.application_properties }),
      ),
      ({ properties: { headers: p } }: ConsumeMessage) => {
        return p?.color === 'red' && typeof p.weight === 'number' && p.weight > 3;
      },
    ),
    measure(
      'kafka',
      { layout: 'kafka', coerce: { weight: 'number' } },
      orders.map((order) =>
        throughKafka({ value: '', headers: asTexts(order.application_properties) }),
      ),
      ({ headers: p }: KafkaMessage) => {
        return p?.color?.toString() === 'red' && Number(p.weight?.toString()) > 3;
      },
    ),
    measure(
      'custom',
      { layout: { sections: { a: 'detail.tags' } } },
      orders.map((order) => ({ detail: { tags: order.application_properties } })),
      ({ detail }: { detail?: { tags?: OrderProperties } }) => {
        const p = detail?.tags;
        return p?.color === 'red' && typeof p.weight === 'number' && p.weight > 3;
      },
    ),
  ];
  const rows = results.map(({ name, filtc, byHand }) => [
    name,
    duration(byHand),
    times(filtc / byHand),
  ]);
  const worst = Math.max(...results.map(({ filtc, byHand }) => filtc / byHand));
  publish(
    'layouts',
    [
      table([['layout', 'by hand', 'filtc'], ...rows]),
      verdicts(['the slowest layout', worst, 'at most', 1.15]),
    ],
    { results },
  );
}
