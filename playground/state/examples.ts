import { BLANK, BLANK_TRIAL, type State, type Trial } from './state.js';

const indented = (value: object): string => JSON.stringify(value, null, 2);

/** With spaces after commas and colons, at which a long line can wrap. */
const lines = (...messages: object[]): string =>
  messages
    .map((message) => indented(message).replace(/,\n */g, ', ').replace(/\n */g, ''))
    .join('\n');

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
  'EventBridge pattern': PATTERN,
  'NULL trap': NULL_TRAP,
};

export const EXAMPLE_RULES = `# Who gets which order?
layout: flat
filters:
  small: total < 100
  large: total > 100
  largeInEurope: total >= 1000 AND region LIKE 'eu-%'
  german: region = 'eu-de' AND total > 50
  express: region LIKE 'eu-%' AND region LIKE 'us-%'
`;

export const OPENING: State = { ...BLANK, ...AMQP, rules: EXAMPLE_RULES };
