import fc from 'fast-check';
import { compile, complete, FilterIndex } from 'filtc';
import { findMessage } from 'filtc/analysis';
import { Readable } from 'node:stream';
import rhea from 'rhea';
import { describe, expect, test } from 'vitest';
import { isValid, SEEDED } from '../../support/arbitraries.js';
import { aheadOfTime, errorOf, everyEngine, withIndex } from '../../support/engines.js';
import { event, eventFilter, pattern } from '../../support/events.js';

const on = (layout, more) => ({ dialect: 'event', layout, ...more });
const tenant = { tenant: 'acme' };
const attributes = { tenant: { DataType: 'String', StringValue: 'acme' } };
const asSection = (body) => (Buffer.isBuffer(body) ? rhea.message.data_section(body) : body);
const encoded = (body) =>
  rhea.message.encode({ application_properties: tenant, body: asSection(body) });
const CUSTOM = { sections: { application_properties: 'meta' }, body: 'envelope.data' };

const MESSAGES = [
  ['kafka', (value) => ({ headers: tenant, value })],
  ['kafka-record', (value) => ({ topic: 'orders', message: { headers: tenant, value } })],
  ['confluent', (value) => ({ headers: [tenant], value })],
  ['headers', (body) => ({ headers: new Headers(tenant), body })],
  ['amqplib', (content) => ({ fields: {}, properties: { headers: tenant }, content })],
  ['nats', (data) => ({ headers: new Map(Object.entries(tenant)), data })],
  ['sqs', (Body) => ({ MessageAttributes: attributes, Body })],
  ['sqs', (body) => ({ messageAttributes: attributes, body })],
  ['sns', (Message) => ({ MessageAttributes: attributes, Message })],
  ['sns', (Message) => ({ Sns: { MessageAttributes: attributes, Message } })],
  ['service-bus', (body) => ({ applicationProperties: tenant, body })],
  ['rhea', (body) => rhea.message.decode(encoded(body))],
  ['wire', encoded],
  [CUSTOM, (data) => ({ meta: tenant, envelope: { data } })],
  [{ extends: 'kafka', fields: { 'a.size': 'size' } }, (value) => ({ headers: tenant, value })],
];

const formsOf = (value) => [
  value,
  JSON.stringify(value),
  Buffer.from(`\uFEFF ${JSON.stringify(value)}`),
];

describe.each(MESSAGES)('on %j', (layout, messageOf) => {
  const letters = (filter, bodies) =>
    bodies
      .map(messageOf)
      .map(withIndex(filter, on(layout)))
      .join('');
  const orders = [
    { total: 240, tags: ['vip'] },
    { total: 5, tags: [] },
  ].flatMap(formsOf);

  test.each([
    "tenant = 'acme' AND body.total > 100",
    "'vip' IN body.tags AND LENGTH(body.tags) = 1 AND EXISTS(body.tags[0])",
    {
      eventBridge: { tenant: ['acme'], body: { total: [{ numeric: ['>', 100] }], tags: ['vip'] } },
    },
  ])('%j reads parsed objects, text and bytes', (filter) => {
    expect(letters(filter, orders)).toBe('TTTFFF');
  });

  test('any other text is a string, and a path into it is absent', () => {
    const bodies = ['ping é', Buffer.from('ping é'), '[{"a":1}]', null];
    expect(letters("body LIKE 'ping%é'", bodies)).toBe('TTFU');
    expect(letters({ eventBridge: { body: [{ prefix: 'ping' }] } }, bodies)).toBe('TTFF');
    expect(letters('body.a = 1', bodies)).toBe('UUUU');
  });

  test('damage in the body matters only where the headers do not decide', () => {
    const cut = ['{"total":240', Buffer.from('{"total":240,"total":1}x')];
    expect(letters('body.total > 100', cut)).toBe('XX');
    expect(letters({ eventBridge: { body: { none: [{ exists: false }] } } }, cut)).toBe('XX');
    expect(letters("body.total > 100 OR tenant = 'acme'", cut)).toBe('TT');
  });
});

describe('a filter on the body means what it means on the event alone', () => {
  const inBody = (text) => text.replace(/(?<![\w.'"\\])([abc])\b(?!\.b\])/g, 'body.$1');
  const pairs = fc.oneof(
    eventFilter.filter((text) => isValid(text, 'event')).map((text) => [text, inBody(text)]),
    pattern.map((body) => [{ eventBridge: body }, { eventBridge: { body } }]),
  );
  const samples = fc.sample(pairs, { ...SEEDED, numRuns: 120 });
  const events = fc
    .sample(event, { ...SEEDED, numRuns: 25 })
    .map((each) => JSON.parse(JSON.stringify(each)));
  const wanted = samples.map(([alone]) =>
    events.map(everyEngine(alone, on('flat'))).flatMap((letter) => Array(3).fill(letter)),
  );

  test.each([MESSAGES[0], MESSAGES[12]])('on %s, in every engine', async (layout, messageOf) => {
    const [filters, messages] = [
      samples.map(([, filter]) => filter),
      events.flatMap(formsOf).map(messageOf),
    ];
    filters.forEach((filter, id) =>
      expect(messages.map(everyEngine(filter, on(layout))), JSON.stringify(filter)).toEqual(
        wanted[id],
      ),
    );
    const built = await aheadOfTime(filters, on(layout));
    expect(built.map(({ test }) => messages.map(test))).toEqual(
      wanted.map((row) => row.map((letter) => letter === 'T')),
    );
    for (const backend of ['jit', 'interpreter']) {
      const index = new FilterIndex(on(layout, { backend }));
      filters.forEach((filter, id) => index.add(id, filter));
      const idsWith = (letter) =>
        messages.map((_, at) =>
          [...filters.keys()].filter((id) => wanted[id][at] === letter).sort(),
        );
      expect(messages.map((message) => index.match(message).sort())).toEqual(idsWith('T'));
      expect(messages.map((message) => [...index.failures(message).keys()].sort())).toEqual(
        idsWith('X'),
      );
    }
  });
});

describe('the body is not touched where the headers decide', () => {
  const spying = (reads, headers) => ({
    headers,
    get value() {
      reads.push(headers.tenant);
      return '{"id":7,"kind":"a"}';
    },
  });

  test.each(['jit', 'interpreter'])('by a filter (%s)', (backend) => {
    const reads = [];
    for (const filter of [
      "body.id = 7 AND tenant = 'acme'",
      "NOT (body.id <> 7 OR tenant <> 'acme')",
      { eventBridge: { body: { id: [7] }, tenant: ['acme'] } },
    ]) {
      const { evaluate } = compile(filter, on('kafka', { backend }));
      expect(['other', 'acme'].map((name) => evaluate(spying(reads, { tenant: name })))).toEqual([
        false,
        true,
      ]);
    }
    expect(reads).toEqual(['acme', 'acme', 'acme']);
  });

  test('by an index, which reads it once for all', () => {
    const [index, reads] = [new FilterIndex(on('kafka')), []];
    for (let id = 0; id < 3000; id++)
      index.add(
        id,
        `body.id = ${id} AND body.kind = 'a' AND tenant = '${id < 100 ? 'few' : 'acme'}' AND zone = 'eu'`,
      );
    const matches = [
      ['other', 'eu'],
      ['few', 'us'],
      ['acme', 'us'],
      ['few', 'eu'],
    ].map(([name, zone]) => index.match(spying(reads, { tenant: name, zone })));
    expect([matches, reads]).toEqual([[[], [], [], [7]], ['few']]);
    expect([index.failures(spying(reads, { tenant: 'other', zone: 'us' })).size, reads]).toEqual([
      0,
      ['few'],
    ]);
  });
});

test('a stream is a failure that says to read it first', async () => {
  const request = new Request('http://127.0.0.1/', { method: 'POST', body: '{"a":1}' });
  const { explain } = compile('body.a = 1', on('headers'));
  for (const message of [
    request,
    Object.assign(Readable.from([]), { headers: {} }),
    { headers: {}, body: new Blob(['{}']) },
  ])
    expect(explain(message).failures).toMatchObject([
      { code: 'malformed-message', message: expect.stringContaining('Read it first') },
    ]);
  expect(explain({ headers: request.headers, body: await request.arrayBuffer() }).result).toBe(
    true,
  );
});

test('several data sections are one payload, and a footer is no part of it', () => {
  const body = rhea.message.data_sections(['{"a"', ':1}'].map((text) => Buffer.from(text)));
  const bytes = rhea.message.encode({ body, footer: { hash: 'x' } });
  expect(withIndex('body.a = 1', on('wire'))(bytes)).toBe('T');
  expect(withIndex('body.a = 1', on('rhea'))(rhea.message.decode(bytes))).toBe('T');
  expect(withIndex('body.a = 1', on('wire'))(bytes.subarray(0, bytes.indexOf(':1') + 1))).toBe('X');
});

test('a string body that is not UTF-8 fails, as a property does', () => {
  const bytes = rhea.message.encode({ body: 'abc' });
  expect(withIndex("body LIKE 'a%'", on('wire'))(bytes)).toBe('T');
  bytes[bytes.length - 1] = 0xff;
  expect(withIndex("body LIKE 'a%'", on('wire'))(bytes)).toBe('X');
});

test('without a payload, or in another dialect, body is a name like any other', () => {
  expect(compile('body.a = 1', on('flat')).test({ body: '{"a":1}' })).toBe(false);
  const both = { all: [{ sql: "body = 'header'" }, { event: "body = 'payload'" }] };
  expect(
    withIndex(both, { layout: 'kafka' })({ headers: { body: 'header' }, value: 'payload' }),
  ).toBe('T');
});

test('coerce, schemas and vendor functions reach into the body', () => {
  const message = { headers: { n: '1' }, value: '{"n":"5","item":{"sku":"a"}}' };
  const functions = { 'my:sku': ({ sku }) => sku };
  const options = on('kafka', { coerce: { 'body.n': 'number' }, functions });
  expect(withIndex("body.n = 5 AND n = '1' AND my:sku(body.item) = 'a'", options)(message)).toBe(
    'T',
  );
  const schema = {
    type: 'object',
    properties: { body: { type: 'object', properties: { total: { type: 'number' } } } },
  };
  expect(errorOf('body.totl > 1', on('kafka', { schema })).message).toContain('total');
  expect(errorOf('body.total > 1', on('kafka', { schema: { n: 'string' } })).message).toContain(
    'the payload is the property `body`',
  );
  expect(errorOf('total > 1', on('kafka', { schema })).message).toContain(
    'Did you mean `body.total`?',
  );
  expect(complete('body.', 5, on('kafka', { schema })).map(({ label }) => label)).toEqual([
    'total',
  ]);
});

test.each([
  ['value.total > 1', on('kafka'), 'For the payload, write `body.total`.'],
  ['payload.total > 1', on('rhea'), 'For the payload, write `body.total`.'],
  ['content.a.b > 1', on('amqplib'), 'For the payload, write `body.a.b`.'],
  [{ eventBridge: { value: { total: [1] } } }, { layout: 'kafka' }, 'write the key `body`'],
  ['body.total > 1', { layout: 'kafka' }, 'Use the event dialect, and write `body.total`.'],
  ['value.total > 1', { layout: 'wire' }, 'Use the event dialect, and write `body.total`.'],
  ['BODY.total > 1', on('headers'), 'For the payload, write `body.total`.'],
  ["headers.host = 'a'", on('headers'), 'write `host`'],
  ["topic = 'orders'", on('kafka-record'), "Write `META('topic')`."],
])('%j draws a warning with the right spelling', (filter, options, hint) => {
  expect(compile(filter, options).warnings).toMatchObject([
    { code: 'suspicious-name', hint: expect.stringContaining(hint) },
  ]);
});

test.each(['jms', 'azure'])('%s says where body.total can be read', (dialect) => {
  expect(errorOf('body.total > 1', { dialect }).message).toContain('Use the event dialect');
});

test.each([
  ['[value].total > 1', on('kafka')],
  ['value > 1', on('kafka')],
  ['payload.total > 1 AND value.total > 1', on('json')],
  ['SOME value IN body.list SATISFIES value.total > 1 END', on('kafka')],
])('%s draws none', (filter, options) => {
  expect(compile(filter, options).warnings).toEqual([]);
});

describe("META names the message's own fields", () => {
  const record = (topic) => ({
    topic,
    partition: 2,
    message: { key: Buffer.from('k'), headers: { topic: 'header' }, value: null },
  });

  test.each([
    "META('topic') = 'orders' AND topic = 'header' AND meta('key') = 'k' AND META('partition') = 2",
    {
      eventBridge: {
        "META('topic')": [{ prefix: 'ord' }],
        "META('offset')": [{ exists: false }],
        topic: ['header'],
      },
    },
  ])('%j', (filter) => {
    for (const each of [filter, String(compile(filter, on('kafka-record')))])
      expect(['orders', 'other'].map(record).map(withIndex(each, on('kafka-record')))).toEqual([
        'T',
        'F',
      ]);
  });

  test('on other layouts', () => {
    const bytes = rhea.message.encode({ subject: 's', message_annotations: { 'x-own': 1 } });
    expect(
      withIndex(
        "META('subject') = 's' AND META('x-own') = 1 AND META('priority') = 4",
        on('wire'),
      )(bytes),
    ).toBe('T');
    expect(
      withIndex(
        "META('routingKey') LIKE 'order.%'",
        on('amqplib'),
      )({ fields: { routingKey: 'order.paid' }, properties: {} }),
    ).toBe('T');
    expect(compile("META('topic') = 'a'", on('json')).warnings).toMatchObject([
      { code: 'not-in-layout' },
    ]);
  });

  test.each([
    "META('topik') = 'a'",
    "META(topic) = 'a'",
    { eventBridge: { "META('topik')": ['a'] } },
  ])('%j is refused', (filter) => {
    expect(errorOf(filter, on('kafka-record')).message).toContain("Did you mean `META('topic')`?");
  });

  test('completion knows the names inside it', () => {
    expect(complete("META('to", 8, on('kafka-record')).map(({ label }) => label)).toEqual([
      "'topic'",
    ]);
  });

  test('completion offers them, and the body, where the layout has them', () => {
    const labels = (text, layout) =>
      complete(text, text.length, on(layout)).map(({ label }) => label);
    expect([
      labels('top', 'kafka-record'),
      labels('bo', 'kafka'),
      labels('top', 'json'),
      labels('bo', 'json'),
    ]).toEqual([["META('topic')"], ['body'], [], []]);
  });
});

test('the length of a body is no work, as on the layout json', () => {
  const value = JSON.stringify({ list: [1], pad: 'x'.repeat(100_000) });
  const options = on('kafka', { limits: { maxWork: 10_000 } });
  expect(
    withIndex('SOME x IN body.list SATISFIES x > 0 END', options)({ headers: {}, value }),
  ).toBe('T');
});

test('NUMBER takes a number or decimal text', () => {
  const values = [25, '25', '2.5e1', Buffer.from('+25'), '5', 'many', '', true, undefined];
  const letters = values
    .map((qty) => ({ headers: { qty } }))
    .map(withIndex('NUMBER(qty) > 10', on('kafka')));
  expect(letters.join('')).toBe('TTTTFXXXU');
  expect(compile('NUMBER(qty) > 10', on('flat')).explain({ qty: 'many' }).failures[0].message).toBe(
    "`qty` is the string 'many', not a number, or decimal text",
  );
  expect(errorOf("NUMBER('many') = n", on('flat')).code).toBe('bad-argument');
});

describe.each(['kafka', 'kafka-record', 'headers', 'sqs', 'sns', 'rhea', 'wire'])(
  'analysis on %s',
  (layout) => {
    test('finds messages and proofs for headers and body together', () => {
      const matches = [
        "tenant = 'acme' AND body.total > 100 AND 'vip' IN body.tags AND NUMBER(qty) > 10",
      ];
      const { verdict, message } = findMessage(
        { matches, misses: ['body.total > 200'] },
        on(layout),
      );
      expect([verdict, compile(matches[0], on(layout)).test(message)]).toEqual(['found', true]);
      expect(findMessage({ matches, misses: ['body.total > 50'] }, on(layout)).verdict).toBe(
        'none',
      );
      expect(
        findMessage({ matches: ['body.total > 1'], misses: ['total > 1'] }, on(layout)).verdict,
      ).toBe('found');
    });
  },
);
