import { indented, lines } from './example-texts.js';
import { ORDERS } from './rule-examples.js';
import { BLANK, BLANK_TRIAL, type State, type Trial } from './state.js';

const AMQP: Trial = {
  ...BLANK_TRIAL,
  layout: 'rhea',
  filter: "color = 'red' AND weight > 3\nAND p.subject LIKE 'order.%'",
  messages: lines(
    { subject: 'order.placed', application_properties: { color: 'red', weight: 5 } },
    { subject: 'order.placed', application_properties: { color: 'blue', weight: 9 } },
    { subject: 'order.paid', application_properties: { color: 'red' } },
    { subject: 'order.paid', application_properties: { color: 'red', weight: '12' } },
    { subject: 'refund', application_properties: { color: 'red', weight: 4 } },
  ),
};

const JMS: Trial = {
  ...BLANK_TRIAL,
  dialect: 'jms',
  layout: 'rhea',
  filter: "JMSPriority > 4 AND region IN ('eu', 'uk')\nAND total BETWEEN 100 AND 10 * 100",
  messages: lines(
    { priority: 7, application_properties: { region: 'eu', total: 250 } },
    { priority: 7, application_properties: { region: 'us', total: 250 } },
    { application_properties: { region: 'uk', total: 900 } },
    { priority: 9, application_properties: { region: 'uk' } },
  ),
};

const SERVICE_BUS: Trial = {
  ...BLANK_TRIAL,
  dialect: 'azure',
  layout: 'service-bus',
  filter: "sys.Label = 'order' AND quantity >= @least\nAND NOT EXISTS(user.test)",
  params: '{ "least": 10 }',
  messages: lines(
    { subject: 'order', applicationProperties: { quantity: 25 } },
    { subject: 'order', applicationProperties: { quantity: 25, test: true } },
    { subject: 'order', applicationProperties: { Quantity: 10 } },
    { subject: 'invoice', applicationProperties: { quantity: 3 } },
  ),
};

const order = (status: string, country: string, ...prices: number[]): object => ({
  status,
  customer: { country },
  items: prices.map((price) => ({ price })),
});

const EVENT: Trial = {
  ...BLANK_TRIAL,
  dialect: 'event',
  layout: 'json',
  filter:
    "status = 'paid' AND customer.country <> 'US'\nAND SOME item IN items SATISFIES item.price > 100 END",
  schema: indented({
    type: 'object',
    properties: {
      status: { enum: ['placed', 'paid', 'refunded'] },
      customer: { type: 'object', properties: { country: { type: 'string' } } },
      items: {
        type: 'array',
        items: { type: 'object', properties: { price: { type: 'number' } } },
      },
    },
  }),
  messages: lines(
    order('paid', 'DE', 20, 180),
    order('paid', 'FR', 15, 40),
    order('placed', 'DE', 300),
    { status: 'paid', items: [{ price: 500 }] },
  ),
};

const upload = (key: string, size: number): object => ({
  source: 'aws.s3',
  detail: { object: { key, size } },
});

const PATTERN: Trial = {
  ...BLANK_TRIAL,
  dialect: 'pattern',
  layout: 'json',
  filter: `{
  "source": ["aws.s3"],
  "detail": {
    "object": {
      "key": [{ "suffix": ".png" }],
      "size": [{ "numeric": [">", 1000] }]
    }
  }
}`,
  messages: lines(upload('cat.png', 52_000), upload('dot.png', 68), upload('notes.txt', 4000), {
    source: 'aws.ec2',
    detail: { state: 'stopped' },
  }),
};

const HEADERS_AND_BODY: Trial = {
  ...BLANK_TRIAL,
  dialect: 'event',
  layout: 'kafka',
  filter: "tenant = 'acme' AND body.total > 100",
  messages: lines(
    { headers: { tenant: 'acme' }, value: '{"total": 240}' },
    { headers: { tenant: 'acme' }, value: '{"total": 80}' },
    { headers: { tenant: 'other' }, value: '{"total": 900}' },
    { headers: { tenant: 'acme' }, value: 'ping' },
    { headers: { tenant: 'acme' }, value: '{"total": ' },
  ),
};

const notification = (store: string, price?: number): object => ({
  Message: 'An order was placed.',
  MessageAttributes: {
    store: { Type: 'String', Value: store },
    price: price && { Type: 'Number', Value: String(price) },
  },
});

const SNS: Trial = {
  ...BLANK_TRIAL,
  dialect: 'policy',
  layout: 'sns',
  filter: `{
  "store": [{ "prefix": "eu-" }],
  "price": [{ "numeric": [">=", 100] }]
}`,
  messages: lines(
    notification('eu-berlin', 210),
    notification('eu-paris', 35),
    notification('us-austin', 500),
    notification('eu-rome'),
  ),
};

const polled = (body: string): object => ({ eventSource: 'aws:sqs', body });

const LAMBDA: Trial = {
  ...BLANK_TRIAL,
  dialect: 'criteria',
  layout: 'lambda',
  filter: `{
  "body": {
    "kind": ["pack"],
    "items": [{ "numeric": [">", 0] }]
  }
}`,
  messages: lines(
    polled('{"kind": "pack", "items": 3}'),
    polled('{"kind": "pack", "items": 0}'),
    polled('{"kind": "ship", "items": 3}'),
    polled('pack 3'),
  ),
};

const NULL_TRAP: Trial = {
  ...BLANK_TRIAL,
  filter: "NOT (region = 'eu')",
  messages: lines(
    { order: 1 },
    { order: 2, region: null },
    { order: 3, region: 'us' },
    { order: 4, region: 'eu' },
  ),
};

export const EXAMPLES: Readonly<Record<string, Trial>> = {
  AMQP,
  JMS,
  'Service Bus rule': SERVICE_BUS,
  'JSON event': EVENT,
  'Headers and body': HEADERS_AND_BODY,
  'EventBridge pattern': PATTERN,
  'SNS policy': SNS,
  'Lambda filter': LAMBDA,
  'NULL trap': NULL_TRAP,
};

export const OPENING: State = { ...BLANK, ...AMQP, ...ORDERS };
