import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { range } from '../support/lists.js';
import { filtc, scratch } from '../support/scratch.js';

const json = (value) => JSON.stringify(value, null, 1);
const run = (text, ...args) =>
  filtc(args, { cwd: scratch({ 'f.yaml': text, 'e.jsonl': `${EVENT}\n` }) });
const rule = (EventPattern, more) => ({
  Type: 'AWS::Events::Rule',
  Properties: { EventPattern, ...more },
});
const template = (Resources) => json({ Resources });
const findingsIn = (text, ...flags) =>
  JSON.parse(run(text, 'review', '--json', 'f.yaml', ...flags).stdout).findings.map(
    ({ kind, rules }) => [kind, ...rules.map(({ name }) => name)].join(' '),
  );

const EVENT = '{"source":"shop.prod","detail":{"n":5}}';
const PATTERN = { source: ['shop.prod'] };
const inYaml = (source, head = '') => `${head}
Resources:
  Paid:
    Type: AWS::Events::Rule
    Properties:
      EventPattern:
        source: ${source}
`;
const terraformRule = (name, event_pattern) => ({ name, event_pattern, event_bus_name: 'default' });
const TYPE = 'aws_cloudwatch_event_rule';

describe('each form gives the same rule', () => {
  test.each([
    [
      'CloudFormation in JSON',
      template({
        Paid: rule(PATTERN),
        Timer: rule(undefined, { ScheduleExpression: 'rate(1 day)' }),
      }),
    ],
    ['a resource that lacks its type', template({ Paid: { ...rule(PATTERN), Type: undefined } })],
    ['a pattern as text', template({ Paid: rule(JSON.stringify(PATTERN)) })],
    ['a default', inYaml('[!Ref S]', 'Parameters: { S: { Type: String, Default: shop.prod } }')],
    [
      'a list',
      inYaml('!Ref S', 'Parameters: { S: { Type: CommaDelimitedList, Default: "a, shop.prod" } }'),
    ],
    [
      'Sub',
      inYaml(
        `[!Sub ['\${a}.\${S}', { a: !Select [1, !Split [/, x/shop]] }]]`,
        'Parameters: { S: { Default: prod } }',
      ),
    ],
    [
      'Join, in full',
      inYaml("[{ 'Fn::Join': [., [shop, { Ref: S }]] }]", 'Parameters: { S: { Default: prod } }'),
    ],
    ['a mapping', inYaml('[!FindInMap [M, a, b]]', 'Mappings: { M: { a: { b: shop.prod } } }')],
    [
      'conditions',
      inYaml(
        '[!If [C, !Ref AWS::NoValue, shop.prod], !If [D, x, !Ref AWS::NoValue]]',
        'Conditions: { C: !Not [!Condition D], D: !And [!Equals [a, a], !Or [!Equals [1, "1"]]] }',
      ),
    ],
    [
      'SAM',
      template({
        Pa: {
          Type: 'AWS::Serverless::StateMachine',
          Properties: {
            Events: { id: { Type: 'EventBridgeRule', Properties: { Pattern: PATTERN } } },
          },
        },
      }),
    ],
    [
      'serverless.yml',
      `service: shop
custom: { base: &base { source: ['\${self:service}.\${opt:stage, self:custom.\${env:X, "stage"}}'] }, stage: prod }
functions: { Paid: { events: [{ http: GET /a }, { eventBridge: { pattern: { <<: *base } } }] } }`,
    ],
    [
      'a plan',
      json({
        planned_values: {
          root_module: {
            child_modules: [
              {
                resources: [
                  { type: TYPE, values: terraformRule('Paid', json(PATTERN)) },
                  { type: TYPE, values: terraformRule('timer', null) },
                ],
              },
            ],
          },
        },
      }),
    ],
    [
      'a state file',
      json({
        terraform_version: '1.9.0',
        resources: [
          { type: TYPE, instances: [{ attributes: terraformRule('Paid', json(PATTERN)) }] },
        ],
      }),
    ],
    [
      'list-rules',
      json({ Rules: [{ Name: 'Paid', EventPattern: json(PATTERN), State: 'ENABLED' }] }),
    ],
    ['describe-rule', json({ Name: 'Paid', EventPattern: json(PATTERN), EventBusName: 'default' })],
  ])('%s', (_, text) => {
    expect(run(text, 'match', 'f.yaml', 'e.jsonl')).toEqual({
      status: 0,
      stdout: `{"filters":["Paid"],"message":${EVENT}}\n`,
      stderr: '',
    });
  });
});

describe('a value that is known only after deployment', () => {
  const bucket = (...name) => rule({ detail: { bucket: name } });
  const [A, B] = [{ Ref: 'A' }, { Ref: 'B' }];

  test('is asked for by whatever runs the rule', async () => {
    const cwd = scratch({
      'f.yaml': inYaml('[!Sub "shop.${Stage.Name}"]'),
      'e.jsonl': EVENT,
      'c.yaml': '[]',
    });
    for (const args of [
      ['match', 'f.yaml', 'e.jsonl'],
      ['test', 'f.yaml', 'c.yaml'],
      ['build', 'f.yaml', '-o', 'o.mjs'],
    ]) {
      expect(filtc(args, { cwd })).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("-p 'Stage.Name=…'"),
      });
      expect(filtc([...args, '-p', 'Stage.Name=prod'], { cwd }).status).toBe(0);
    }
    const { default: rules, Paid } = await import(pathToFileURL(join(cwd, 'o.mjs')).href);
    expect([EVENT, JSON.parse(EVENT), null].map((event) => rules.first(event))).toEqual([
      'Paid',
      'Paid',
      undefined,
    ]);
    expect(Paid.test(JSON.parse(EVENT))).toBe(true);
  });

  test.each([
    [[A], [A], ['duplicate x y']],
    [[A], [B], []],
    [[A, B], [A], ['covered x y']],
    [[{ prefix: A }], [{ 'Fn::Sub': '${A}/logs' }], ['covered x y']],
    [[{ 'anything-but': 'logs' }], [A], ['unknown y x', 'unknown x y']],
    [[{ wildcard: '*A*' }], [A], ['unknown y x', 'unknown x y']],
    [[{ prefix: '$' }], [A], ['unknown y x', 'unknown x y']],
  ])('%j beside %j gives %j', (x, y, findings) => {
    expect(findingsIn(template({ x: bucket(...x), y: bucket(...y) }))).toEqual(findings);
  });

  test.each([
    [inYaml('[{ cidr: !Ref Net }]'), 'its form depends on `Net`'],
    [
      inYaml('!Ref Names', 'Parameters: { Names: { Type: CommaDelimitedList } }'),
      'it depends on `Names`',
    ],
    [
      inYaml('[!If [C, a, b]]', 'Conditions: { C: !Equals [!Ref AWS::Region, eu] }'),
      'it depends on `AWS::Region`',
    ],
    [inYaml('[!If [C, a, b]]', 'Conditions: { C: !Condition C }'), 'it refers to itself'],
    [inYaml('[{ "Fn::Transform": { Name: Mine } }]'), 'does not compute `Fn::Transform`'],
    [
      json({
        planned_values: { root_module: { resources: [{ type: TYPE, values: { name: 'Paid' } }] } },
      }),
      'made at deployment',
    ],
  ])('leaves a rule out where more depends on it: %#', (text, reason) => {
    expect(run(text, 'check', 'f.yaml')).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(`\`Paid\` is left out, as .*${reason}`),
    });
  });

  test('makes `diff` claim no more than it knows', () => {
    const before = {
      kept: bucket(A),
      renamed: bucket(A),
      moved: bucket('a'),
      wider: bucket('a'),
      hidden: bucket('a'),
    };
    const after = {
      ...before,
      renamed: bucket(B),
      moved: rule({ detail: { bucket: ['a'] } }, { EventBusName: 'other' }),
      wider: bucket('a', 'b'),
      hidden: bucket({ cidr: B }),
    };
    const cwd = scratch({ 'a.json': template(before), 'b.json': template(after) });
    const { changes } = JSON.parse(filtc(['diff', '--json', 'a.json', 'b.json'], { cwd }).stdout);
    expect(changes.map(({ kind }) => kind)).toEqual([
      'same',
      'unknown',
      'different',
      'wider',
      'unknown',
    ]);
  });
});

test('rules are reviewed bus by bus, without those that are disabled or not deployed', () => {
  const on = (EventBusName, more) => rule(PATTERN, { EventBusName, ...more });
  const text = json({
    Parameters: { Stage: { Default: 'dev' } },
    Conditions: { IsProd: { 'Fn::Equals': [{ Ref: 'Stage' }, 'prod'] } },
    Resources: {
      a: on({ Ref: 'Bus' }),
      b: on({ 'Fn::GetAtt': ['Bus', 'Arn'] }),
      c: on(undefined),
      off: on('default', { State: 'DISABLED' }),
      prod: { ...on('arn:aws:events:eu-west-1:1:event-bus/default'), Condition: 'IsProd' },
    },
  });
  expect(findingsIn(text)).toEqual(['duplicate a b']);
  expect(findingsIn(text, '-p', 'Stage=prod')).toEqual(['duplicate a b', 'duplicate c prod']);
  expect(run(text, 'review', 'f.yaml').stderr).toContain('`off` is disabled');
});

test('a template of 500 rules has its one finding', () => {
  const rules = range(500).map((at) => [
    `r${at}`,
    rule({ source: [`s${at % 499}`], account: [{ Ref: 'AWS::AccountId' }] }),
  ]);
  expect(findingsIn(template(Object.fromEntries(rules)))).toEqual(['duplicate r0 r499']);
});

describe('check', () => {
  const stars = (count) => range(count).map((at) => ({ wildcard: `*:stack/${'ABCD'[at]}/*` }));

  test.each([
    [{ details: { a: [1] } }, 1, 'Did you mean `detail`?'],
    [{ 'DetailType.x': ['a'] }, 1, 'Did you mean `detail-type`?'],
    [{ $or: [{ source: ['a'] }, { status: ['b'] }] }, 1, 'lie under `detail`'],
    [{ detail: { $or: [{ prefix: ['a'] }, { b: [1] }] } }, 1, 'reserved word `prefix`'],
    [{ detail: { id: stars(4) } }, 1, 'too complex'],
    [{ source: ['x'.repeat(4096)] }, 1, 'more than 4096 characters'],
    [{ source: [{ suffix: ['.zip'] }] }, 1, 'repeat the test'],
    [{ detail: { object: { key: { suffix: ['.zip'] } } } }, 0, '"key": [{"suffix":".zip"}]'],
    [{ detail: { dynamodb: { NewImage: { n: { N: [{ numeric: ['>', 1] }] } } } } }, 1, 'is text'],
    [{ source: ['x'.repeat(2048)] }, 0, 'unless that quota is raised'],
    [{ source: ['{ "prefix": "a" }'] }, 0, 'is no operator'],
    [{ source: [{ prefix: 'up/*' }] }, 0, '{"wildcard":"up/*"}'],
  ])('finds mistake %#', (pattern, status, words) => {
    expect(run(template({ a: rule(pattern) }), 'check', 'f.yaml')).toMatchObject({
      status,
      stderr: expect.stringContaining(words),
    });
  });

  test('passes what only looks like one', () => {
    const pattern = {
      'replay-name': [{ exists: false }],
      other: [{ exists: false }],
      'detail.prefix': ['prefix'],
      detail: { id: stars(3), name: { suffix: ['Jr.'] }, requestParameters: { prefix: ['logs/'] } },
    };
    expect(run(template({ a: rule(pattern) }), 'check', 'f.yaml')).toMatchObject({
      status: 0,
      stderr: '',
    });
  });

  test.each([
    [{ 'f.json': template({ Bucket: { Type: 'AWS::S3::Bucket' } }) }, 'has no rule with a filter'],
    [{ 'f.json': json({ Subscriptions: [{ TopicArn: 't' }] }) }, 'get-subscription-attributes'],
    [
      {
        'f.json': template({
          a: rule(PATTERN),
          'Fn::ForEach::A': ['n', [1], { b: rule(PATTERN) }],
        }),
      },
      'a loop or a macro',
    ],
    [{ 'main.tf': 'resource {}' }, 'terraform show -json'],
    [{ 'main.bicep': 'param a string' }, 'az bicep build'],
  ])('says what it does not read: %#', (files, words) => {
    expect(filtc(['check', Object.keys(files)[0]], { cwd: scratch(files) }).stderr).toContain(
      words,
    );
  });

  test('--pattern takes no wrapper for a field', () => {
    expect(run(json(rule(PATTERN)), 'match', '-c', '--pattern', 'f.yaml', 'e.jsonl').stdout).toBe(
      '1\n',
    );
    for (const [wrapped, meant] of [
      [
        { Properties: { FilterPolicy: { a: ['1'] } } },
        '{"FilterPolicy":{"a":["1"]},"FilterPolicyScope":"MessageAttributes"}',
      ],
      [
        { Filters: [{ Pattern: '{"body":["a"]}' }] },
        '{"FilterCriteria":{"Filters":[{"Pattern":{"body":["a"]}}]}}',
      ],
    ])
      for (const argument of ['f.yaml', json(wrapped)])
        expect(run(json(wrapped), 'check', '--pattern', argument).stdout).toBe(`${meant}\n`);
    for (const wrapped of [
      { Type: 'AWS::S3::Bucket', Properties: { a: ['1'] } },
      { Resources: { a: rule(PATTERN) } },
    ])
      expect(run(json(wrapped), 'check', '--pattern', 'f.yaml')).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('is no pattern'),
      });
  });
});
