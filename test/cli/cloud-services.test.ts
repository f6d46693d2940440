import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { range } from '../support/lists.js';
import { filtc, scratch } from '../support/scratch.js';

const json = (value) => JSON.stringify(value, null, 1);
const lines = (...records) => records.map((each) => `${JSON.stringify(each)}\n`).join('');
const run = (text, ...args) =>
  filtc(args, { cwd: scratch({ 'f.yaml': typeof text === 'string' ? text : json(text) }) });
const takersIn = (file, ...records) => {
  const cwd = scratch({
    'f.yaml': typeof file === 'string' ? file : json(file),
    'm.jsonl': lines(...records),
  });
  const { stdout } = filtc(['match', 'f.yaml', 'm.jsonl'], { cwd });
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).filters.join());
};
const findingsIn = (file) =>
  JSON.parse(run(file, 'review', '--json', 'f.yaml').stdout).findings.map(({ kind, rules }) =>
    [kind, ...rules.map(({ name }) => name)].join(' '),
  );

const filters = (...patterns) => ({ Filters: patterns.map((each) => ({ Pattern: json(each) })) });
const resource = (Type, Properties) => ({ Type: `AWS::${Type}`, Properties });
const subscription = (FilterPolicy, more) =>
  resource('SNS::Subscription', { TopicArn: { Ref: 'T' }, FilterPolicy, ...more });
const mapping = (service, ...patterns) =>
  resource('Lambda::EventSourceMapping', {
    EventSourceArn: `arn:aws:${service}:eu-west-1:1:orders`,
    FilterCriteria: patterns.length > 0 ? filters(...patterns) : undefined,
  });
const samEvent = (Type, Properties) => ({
  Resources: { Go: resource('Serverless::Function', { Events: { ld: { Type, Properties } } }) },
});
const plan = (resources, configuration = []) => ({
  planned_values: { root_module: { resources } },
  configuration: { root_module: { resources: configuration } },
});
const planned = (type, name, values) => ({ address: `${type}.${name}`, type, name, values });

const GOLD = { tier: ['gold'] };
const ON_BODY = { body: GOLD };
const published = (tier) => ({ Message: JSON.stringify({ tier }) });
const queued = (tier) => ({
  messageId: 'm',
  eventSource: 'aws:sqs',
  body: JSON.stringify({ tier }),
});

test.each([
  [
    'CloudFormation',
    { Resources: { Gold: subscription(GOLD, { FilterPolicyScope: 'MessageBody' }) } },
  ],
  [
    'SAM',
    samEvent('SNS', { Topic: 't', FilterPolicy: json(GOLD), FilterPolicyScope: 'MessageBody' }),
  ],
  [
    'serverless.yml',
    {
      functions: {
        Gold: {
          events: [
            { sns: 'other' },
            { sns: { topicName: 't', filterPolicy: GOLD, filterPolicyScope: 'MessageBody' } },
          ],
        },
      },
    },
    ['Gold_2', 'Gold,Gold_2'],
  ],
  [
    'Terraform',
    plan([
      planned('aws_sns_topic_subscription', 'Gold', {
        filter_policy: json(GOLD),
        filter_policy_scope: 'MessageBody',
      }),
    ]),
  ],
  [
    'get-subscription-attributes',
    {
      Attributes: {
        Endpoint: 'arn:aws:sqs:eu-west-1:1:Gold',
        FilterPolicy: json(GOLD),
        FilterPolicyScope: 'MessageBody',
      },
    },
  ],
])('a policy is read in %s', (_, file, takers = ['Gold']) => {
  expect(takersIn(file, published('tin'), published('gold'))).toEqual(takers);
});

test.each([
  ['CloudFormation', { Resources: { Gold: mapping('sqs', ON_BODY) } }],
  [
    'a pipe',
    {
      Resources: {
        Gold: resource('Pipes::Pipe', { SourceParameters: { FilterCriteria: filters(ON_BODY) } }),
      },
    },
  ],
  [
    'SAM',
    samEvent('SQS', { Queue: { 'Fn::GetAtt': ['Q', 'Arn'] }, FilterCriteria: filters(ON_BODY) }),
  ],
  [
    'serverless.yml',
    {
      custom: { all: [ON_BODY] },
      functions: {
        Gold: { events: [{ sqs: { arn: 'q', filterPatterns: '${self:custom.all}' } }] },
      },
    },
  ],
  [
    'Terraform',
    plan([
      planned('aws_lambda_event_source_mapping', 'Gold', {
        filter_criteria: [{ filter: [{ pattern: json(ON_BODY) }] }],
      }),
    ]),
  ],
  [
    "Terraform's pipe",
    plan([
      planned('aws_pipes_pipe', 'p', {
        name: 'Gold',
        source_parameters: [{ filter_criteria: [{ filter: [{ pattern: json(ON_BODY) }] }] }],
      }),
    ]),
  ],
  [
    'list-event-source-mappings',
    {
      EventSourceMappings: [
        {
          UUID: 'u',
          FunctionArn: 'arn:aws:lambda:eu-west-1:1:function:Gold',
          FilterCriteria: filters(ON_BODY),
          State: 'Enabled',
        },
      ],
    },
  ],
  [
    'describe-pipe',
    {
      Name: 'Gold',
      DesiredState: 'RUNNING',
      SourceParameters: { FilterCriteria: filters(ON_BODY) },
    },
  ],
])('criteria are read in %s', (_, file) => {
  expect(takersIn(file, queued('tin'), queued('gold'))).toEqual(['Gold']);
});

test('Service Bus rules are read in a plan, and reviewed by the topic that it has yet to make', () => {
  const [RULE, SUBSCRIPTION] = ['subscription_rule', 'subscription'].map(
    (each) => `azurerm_servicebus_${each}`,
  );
  const refers = (address, key, source) => ({
    address,
    expressions: { [key]: { references: [`${source}.id`, source] } },
  });
  const file = plan(
    [
      planned('azurerm_servicebus_topic', 't', { name: 'orders' }),
      ...['a', 'b'].map((name) => planned(SUBSCRIPTION, name, { name })),
      planned(RULE, 'a', {
        name: 'red',
        filter_type: 'SqlFilter',
        sql_filter: "color = 'red'",
        action: null,
        correlation_filter: [],
      }),
      planned(RULE, 'b', {
        name: 'red',
        filter_type: 'CorrelationFilter',
        sql_filter: '',
        correlation_filter: [{ label: '', to: null, properties: { color: 'red' } }],
      }),
    ],
    ['a', 'b'].flatMap((name) => [
      refers(`${SUBSCRIPTION}.${name}`, 'topic_id', 'azurerm_servicebus_topic.t'),
      refers(`${RULE}.${name}`, 'subscription_id', `${SUBSCRIPTION}.${name}`),
    ]),
  );
  expect(takersIn(file, { applicationProperties: { color: 'red' } })).toEqual([
    'orders_a_red,orders_b_red',
  ]);
  expect(findingsIn(file)).toContain('duplicate orders_a_red orders_b_red');
});

describe('a file with several services', () => {
  const Resources = {
    Event: resource('Events::Rule', { EventPattern: { detail: { x: [{ exists: false }] } } }),
    Topic: subscription(GOLD, { FilterPolicyScope: 'MessageBody' }),
    Queue: mapping('sqs', ON_BODY),
  };
  const EVENT = { source: 'shop', detail: {} };
  const MESSAGES = [queued('gold'), EVENT, published('gold')];
  const TAKERS = ['Queue', 'Event', 'Topic'];
  const cwd = () =>
    scratch({
      'f.json': json({ Resources }),
      'g.json': json({
        Resources: {
          ...Resources,
          Queue: mapping('sqs', ON_BODY, { body: { tier: ['tin'] } }),
          Topic: subscription(undefined),
        },
      }),
      'm.jsonl': lines(...MESSAGES),
      'c.json': json(MESSAGES.map((message, at) => ({ message, expect: [TAKERS[at]] }))),
    });

  test('gives each message to the rules of its own service', () => {
    expect(takersIn({ Resources }, ...MESSAGES)).toEqual(TAKERS);
    expect(filtc(['test', 'f.json', 'c.json'], { cwd: cwd() }).stdout).toContain(
      '3 passed, 0 failed; every rule is reached',
    );
    const explained = filtc(['explain', '--json', 'f.json', 'm.jsonl'], { cwd: cwd() })
      .stdout.trim()
      .split('\n');
    expect(explained.map((line) => JSON.parse(line).filter)).toEqual(TAKERS);
  });

  test('is compared rule by rule', () => {
    const { changes } = JSON.parse(
      filtc(['diff', '--json', 'f.json', 'g.json'], { cwd: cwd() }).stdout,
    );
    expect(changes.map(({ name, kind }) => `${name} ${kind}`)).toEqual([
      'Event same',
      'Queue wider',
      'Topic wider',
    ]);
  });

  test('is built into one module', async () => {
    const folder = cwd();
    expect(filtc(['build', 'f.json', '-o', 'o.mjs'], { cwd: folder }).status).toBe(0);
    const { default: rules } = await import(pathToFileURL(join(folder, 'o.mjs')).href);
    const takers = TAKERS.map((name) => [name]);
    expect([queued('gold'), JSON.stringify(EVENT), published('gold')].map(rules.match)).toEqual(
      takers,
    );
    expect(MESSAGES.map(rules.match)).toEqual(takers);
  });
});

describe('review', () => {
  test('goes topic by topic, and counts a subscription without a policy', () => {
    const Resources = {
      a: subscription({ tier: ['gold', 'tin'] }),
      b: subscription(GOLD),
      all: subscription(undefined),
      elsewhere: subscription(GOLD, { TopicArn: { Ref: 'U' } }),
    };
    expect(findingsIn({ Resources })).toEqual(['always all', 'covered a b', 'gap', 'gap', 'gap']);
  });

  test('says that a gap on SQS is a message deleted unread, and finds none on a stream', () => {
    const { stdout } = run(
      { Resources: { a: mapping('sqs', { body: { tier: ['gold', 'tin'] } }, ON_BODY) } },
      'review',
      'f.yaml',
    );
    expect(stdout).toContain('On SQS, Lambda deletes it unread.');
    expect(stdout).toContain('`a[0]` takes every message of `a[1]`');
    expect(stdout).not.toMatch(/^ *\{\}$/m);
    expect(
      findingsIn({ Resources: { a: mapping('kinesis', { data: GOLD }, { data: { n: [1] } }) } }),
    ).toEqual([]);
  });

  test('proves that two filters leave nothing on SQS, and that one covers another on Kafka', () => {
    const each = [true, false].map((exists) => ({
      messageAttributes: { a: { stringValue: [{ exists }] } },
    }));
    expect(findingsIn({ Resources: { a: mapping('sqs', ...each, ON_BODY) } })).toEqual([]);
    const narrower = { value: GOLD, topic: ['t'] };
    expect(findingsIn({ Resources: { a: mapping('kafka', { value: GOLD }, narrower) } })).toEqual([
      'covered a[0] a[1]',
    ]);
  });

  test('shows for Amazon MQ only messages that its filter drops', () => {
    const file = { Resources: { a: mapping('mq', { data: GOLD }) } };
    const { findings } = JSON.parse(run(file, 'review', '--json', 'f.yaml').stdout);
    expect(findings.map(({ example }) => [example.redelivered, typeof example.data])).toEqual(
      range(3).map(() => [false, 'object']),
    );
  });
});

describe('check', () => {
  const values = (count) => range(count).map(String);
  const keys = (count) => Object.fromEntries(values(count).map((key) => [`k${key}`, ['x']]));
  const onBody = (policy) => subscription(policy, { FilterPolicyScope: 'MessageBody' });
  const inItem = (tests) => ({ dynamodb: { NewImage: { n: tests } } });
  const check = (Resources) => run({ Resources }, 'check', 'f.yaml');

  test.each([
    [subscription(keys(6)), 1, 'more than 5 keys, and this has 6'],
    [onBody({ a: keys(6) }), 1, 'more than 5 keys'],
    [subscription({ a: values(76), b: values(2) }), 1, 'this has 152'],
    [onBody({ a: { b: values(38) }, $or: [{ c: ['x'] }, { d: ['x'] }] }), 1, 'this has 152'],
    [subscription({ a: { b: ['x'] } }), 1, 'set `FilterPolicyScope` to `MessageBody`'],
    [subscription({ a: [{ wildcard: '*a*b*c*' }] }), 1, 'more than 3 stars'],
    [subscription({ a: values(11).map((each) => ({ wildcard: `${each}*` })) }), 1, 'too complex'],
    [subscription({ a: [{ prefix: 'up/*' }] }), 0, 'a character like any other'],
    [mapping('sqs', ...values(11).map((each) => ({ body: [each] }))), 1, 'more than 10 filters'],
    [
      mapping('sqs', ...values(6).map((each) => ({ body: [each] }))),
      0,
      'more than 5 filters, unless',
    ],
    [mapping('sqs', { body: ['x'.repeat(4096)] }), 1, 'more than 4096 characters'],
    [mapping('sqs', GOLD), 1, 'No SQS record has `tier` at its top'],
    [mapping('sqs', { Body: GOLD }), 1, 'Did you mean `body`?'],
    [mapping('kinesis', ON_BODY), 1, 'lie under `data`'],
    [mapping('kinesis', { data: ['x'] }), 1, 'as plain text on a stream'],
    [mapping('kinesis', { kinesis: { data: GOLD } }), 0, 'without it'],
    [mapping('dynamodb', inItem({ N: [{ numeric: ['>', 1] }] })), 1, "DynamoDB's `N` is text"],
    [mapping('dynamodb', inItem({ N: [5, '6'] })), 0, "DynamoDB's `N` is text"],
    [mapping('dynamodb', inItem(['x'])), 1, '"n": {"S": ["x"]}'],
    [mapping('dynamodb', inItem([{ exists: false }])), 0, 'holds for every record'],
    [
      resource('Pipes::Pipe', {
        SourceParameters: { FilterCriteria: filters({ eventSourceARN: ['a'] }) },
      }),
      0,
      'only after filtering',
    ],
    [subscription(GOLD, { FilterPolicyScope: 'Body' }), 1, 'no such scope'],
    [
      { ...mapping('sqs'), Properties: { ...mapping('sqs', ON_BODY).Properties, Enabled: false } },
      0,
      '`a` is disabled',
    ],
  ])('finds mistake %#', (a, status, words) => {
    expect(check({ a })).toMatchObject({ status, stderr: expect.stringContaining(words) });
  });

  test('warns of two mappings on one queue, which it knows by its resource', () => {
    const polling = (...patterns) => {
      const { Type, Properties } = mapping('', ...patterns);
      return {
        Type,
        Properties: { ...Properties, EventSourceArn: { 'Fn::GetAtt': ['Q', 'Arn'] } },
      };
    };
    const on = (type) =>
      check({ Q: resource(type), a: polling({ eventSource: ['x'] }), b: polling() }).stderr;
    expect(on('SQS::Queue')).toContain('`a` polls the same queue as `b`');
    expect(on('Kinesis::Stream')).toBe('');
  });

  test('passes what is just within the limits', () => {
    const Resources = {
      a: subscription({ ...keys(3), a: values(75), b: values(2) }),
      b: subscription({ $or: [keys(5), { other: ['x'] }] }),
      c: mapping(
        'dynamodb',
        { eventName: ['INSERT'], dynamodb: { SizeBytes: [{ numeric: ['>', 1] }] } },
        inItem({ N: ['5'] }),
        inItem({ BOOL: [true] }),
      ),
      d: mapping('kafka', { value: ['x'], key: GOLD }),
    };
    expect(check(Resources)).toMatchObject({ status: 0, stderr: '' });
  });

  test('places a finding at its line inside a pattern that is written as text', () => {
    const text = `Filters:
  - Pattern: |
      {
        "body": { "a": [1] },
        "tier": ["gold"]
      }`;
    expect(run(text, 'check', 'f.yaml').stderr).toMatch(/^f\.yaml:5:9: error/);
  });

  test.each([
    ['sns', keys(6), 'SNS refuses'],
    ['lambda', GOLD, 'No record has `tier`'],
    ['eventbridge', GOLD, 'No event has `tier`'],
  ])('--target %s says whose a bare pattern is', (target, pattern, words) => {
    for (const flags of [['f.yaml'], ['--pattern', 'f.yaml'], ['--pattern', json(pattern)]])
      expect(run(pattern, 'check', '--target', target, ...flags)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining(words),
      });
  });

  test('a policy implies its target as text, and in a manifest', () => {
    const policy = { FilterPolicy: keys(6) };
    expect(run('', 'check', json(policy)).stderr).toContain('SNS refuses');
    expect(run({ layout: 'sns', filters: { policy } }, 'check', 'f.yaml').stderr).toContain(
      'SNS refuses',
    );
  });
});

test('a pattern on `body` looks inside that of an SQS record, and a whole event is refused', () => {
  const cwd = scratch({
    'm.jsonl': lines(queued('gold'), queued('tin')),
    'e.json': json({ Records: [queued('gold')] }),
  });
  expect(filtc(['match', '-c', '--pattern', json(ON_BODY), 'm.jsonl'], { cwd }).stdout).toBe('1\n');
  expect(filtc(['match', '--pattern', json(filters(ON_BODY)), 'e.json'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('this is a whole event'),
  });
});

describe('a subscription whose policy is made at deployment', () => {
  const file = {
    Parameters: { Policy: { Type: 'String' } },
    Resources: { Gold: subscription(GOLD), Open: subscription({ Ref: 'Policy' }) },
  };

  test('may take any message, so its topic has no sure gap', () => {
    expect(findingsIn(file)).toEqual(['unknown']);
  });

  test('is not called the same in two files', () => {
    expect(run(file, 'diff', 'f.yaml', 'f.yaml').stdout).toContain(
      'unknown, as both files leave Open open',
    );
  });
});

test('a pattern that is given as a manifest draws one error, which names --pattern', () => {
  const { stdout, stderr } = run({ source: ['shop'], detail: { a: [1] } }, 'check', 'f.yaml');
  expect((stdout + stderr).match(/error\[|--pattern/g)).toEqual(['error[', '--pattern']);
});

test('`coerce` in a correlation filter is a difference on Service Bus', () => {
  const filters = { five: { filter: { applicationProperties: { qty: 5 } } } };
  const manifest = { dialect: 'azure', layout: 'service-bus', coerce: { qty: 'number' }, filters };
  const { stdout, stderr } = run(manifest, 'check', '--target', 'service-bus', 'f.yaml');
  expect(stdout + stderr).toContain('has no `coerce`');
});

test('a subscription without a policy takes every message in match too', () => {
  const Resources = { Gold: subscription(GOLD), Audit: subscription(undefined) };
  expect(takersIn({ Resources }, published('gold'))).toEqual(['Audit']);
});

test('a whole event of Lambda is refused beside the rules of a bus too', () => {
  const Event = resource('Events::Rule', { EventPattern: { source: ['shop'] } });
  const Resources = { Event, Queue: mapping('sqs', ON_BODY) };
  const cwd = scratch({
    'f.json': json({ Resources }),
    'm.jsonl': lines({ Records: [queued('gold')] }),
  });
  expect(filtc(['match', 'f.json', 'm.jsonl'], { cwd }).stderr).toContain('this is a whole event');
});

test('a bus is the same by its name and by a reference', () => {
  const on = (EventBusName) =>
    resource('Events::Rule', { EventBusName, EventPattern: { source: ['shop'] } });
  const Resources = {
    Bus: resource('Events::EventBus', { Name: 'shop' }),
    A: on({ Ref: 'Bus' }),
    B: on('shop'),
  };
  expect(findingsIn({ Resources })).toEqual(['duplicate A B']);
});

test.each([
  [
    'Did you mean `Stage`?',
    { Parameters: { Stage: { Default: 'a' } }, Resources: { Gold: subscription(GOLD) } },
    '-p',
    'stage=b',
  ],
  [
    'Did you mean `INSERT`?',
    { Resources: { Rows: mapping('dynamodb', { eventName: ['insert'] }) } },
  ],
  ['A bound is text', { Resources: { Big: subscription({ n: [{ numeric: ['>', '5'] }] }) } }],
])('check says "%s"', (words, file, ...flags) => {
  const { stdout, stderr } = run(file, 'check', 'f.yaml', ...flags);
  expect(stdout + stderr).toContain(words);
});

test("the Serverless Framework's stage is computed", () => {
  const events = [{ eventBridge: { pattern: { source: ['${sls:stage}'] } } }];
  const file = { service: 's', provider: { stage: 'live' }, functions: { go: { events } } };
  expect(takersIn(file, { source: 'live' })).toEqual(['go']);
});
