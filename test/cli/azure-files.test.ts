/** ARM templates and the emulator's Config.json as manifests, and the target service-bus. */
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { canonicalText } from '../../compiler/analyse.js';
import { manifestIn } from '../../compiler/tools/manifest/manifest-contents.js';
import { openConfig } from '../../compiler/tools/manifest/manifest.js';
import { TARGETS } from '../../compiler/tools/portability/index.js';
import { filtc, scratch } from '../support/scratch.js';

const BUS = 'Microsoft.ServiceBus/namespaces';
const json = (value) => (typeof value === 'string' ? value : JSON.stringify(value, null, 2));
const read = (content, target) =>
  manifestIn(openConfig(join(scratch({ 'f.json': json(content) }), 'f.json')), target);

const filtersOf = (content) =>
  Object.fromEntries(
    read(content).filters.map(({ name, analysis }) => {
      const { azure, correlation } = JSON.parse(canonicalText(analysis));
      return [name, azure ?? correlation];
    }),
  );

function findingsOf(content, target) {
  try {
    return read(content, target).warnings;
  } catch (error) {
    if (error.findings === undefined) throw error;
    return error.findings;
  }
}

const rule = (sqlExpression, more) => ({
  type: `${BUS}/topics/subscriptions/rules`,
  name: 'ns/t/s/r',
  properties: { filterType: 'SqlFilter', sqlFilter: { sqlExpression } },
  ...more,
});
const template = (...resources) => ({
  parameters: {
    color: { type: 'string', defaultValue: 'red' },
    open: { type: 'string' },
    rules: {
      type: 'array',
      defaultValue: [
        { name: 'a', sql: 'a = 1' },
        { name: 'b', sql: 'b = 2' },
      ],
    },
  },
  variables: {
    least: 5,
    text: "[concat('qty > ', variables('Least'))]",
    loop: "[variables('loop')]",
  },
  resources,
});
const emulator = (Subscriptions) => ({
  UserConfig: {
    Namespaces: [{ Name: 'ns', Topics: [{ Name: 'topic.1', Subscriptions }] }],
    Logging: {},
  },
});
const emulated = (Name, SqlExpression) => ({
  Name,
  Properties: { FilterType: 'Sql', SqlFilter: { SqlExpression } },
});

describe('an ARM template', () => {
  test.each([
    ['[a] = 1', 'a = 1'],
    ['[[a] = [b]', 'a = b'],
    ["[variables('text')]", 'qty > 5'],
    ["[CONCAT('c = ''', parameters('Color'), '''')]", "c = 'red'"],
    ["[format('[{0}] = [{1}]', toUpper('a'), parameters('rules')[1].name)]", 'A = b'],
    ["[if(equals(parameters('color'), 'red'), 'a = 1', parameters('open'))]", 'a = 1'],
    ["[replace('a = ''{x}''', '{x}', format('{{{0}}}', true()))]", "a = '{True}'"],
  ])('resolves %s', (written, meant) =>
    expect(filtersOf(template(rule(written)))).toEqual({ t_s_r: meant }),
  );

  test.each([
    ["[parameters('colour')]", 'no parameter `colour`'],
    ["[concat('a = ', resourceGroup().name)]", 'the function `resourceGroup`'],
    ["[variables('loop')]", 'refers to itself'],
    ["[format('a = {0:D2}', 1)]", 'not a plain {n}'],
    ["[parameters('rules')[copyIndex()].sql]", 'copyIndex'],
    ['[a] = [b]', 'start with [['],
    [`[${'not('.repeat(5000)}]`, 'nests too deeply'],
  ])('names the place of what it cannot resolve: %#', (written, words) => {
    const text = `{ "parameters": ${JSON.stringify(template().parameters)}, "variables": ${JSON.stringify(template().variables)},
      "resources": [${JSON.stringify(rule(written)).replace('"sqlExpression":', '$&\n  ')}] }`;
    const [finding, ...more] = findingsOf(text);
    expect([finding.severity, finding.line, finding.column, more]).toEqual(['error', 3, 3, []]);
    expect(finding.message + finding.hint).toContain(words);
  });

  test('has nested and flat resources, whose names may be unknown', () => {
    const inner = rule('a = 1', { type: 'Rules', name: 'big-ones' });
    const subscription = {
      type: 'Subscriptions',
      name: "[parameters('open')]",
      resources: [inner],
    };
    const topic = { type: 'topics', name: 'orders', resources: [subscription] };
    const flat = rule('b = 1', {
      name: "[format('{0}/{1}/s/$Default', uniqueString('a'), parameters('color'))]",
    });
    const other = {
      type: 'Microsoft.Cdn/profiles/ruleSets/rules',
      name: 'x',
      copy: { count: '[unknown()]' },
    };
    expect(
      filtersOf(template({ type: BUS, name: 'ns', resources: [topic] }, other, flat, flat)),
    ).toEqual({
      orders_open_big_ones: 'a = 1',
      red_s_Default: 'b = 1',
      red_s_Default_2: 'b = 1',
    });
  });

  test('has loops, conditions and computed keys', () => {
    const each = "parameters('rules')[copyIndex()]";
    const copy = { name: 'all', count: "[length(parameters('rules'))]" };
    const correlationFilter = {
      label: '[[x]',
      properties: { "[parameters('color')]": "[parameters('color')]" },
    };
    const resources = [
      rule(`[${each}.sql]`, { copy, name: `[concat('ns/t/s/', ${each}.name)]` }),
      rule('never = 1', { condition: "[empty(parameters('rules'))]" }),
      rule('', { condition: "[parameters('open')]", properties: { correlationFilter } }),
    ];
    expect(filtersOf(template(...resources))).toEqual({
      t_s_a: 'a = 1',
      t_s_b: 'b = 2',
      t_s_r: { subject: '[x]', applicationProperties: { red: 'red' } },
    });
  });

  test('has symbolic names and modules', () => {
    const module = (parameters) => ({
      type: 'Microsoft.Resources/deployments',
      properties: {
        parameters,
        template: template(rule("[format('c = ''{0}''', parameters('color'))]")),
      },
    });
    const resources = {
      old: rule('', { existing: true, properties: undefined }),
      given: module({ color: { value: "[toUpper(parameters('color'))]" } }),
      plain: module({}),
    };
    expect(filtersOf({ ...template(), languageVersion: '2.0', resources })).toEqual({
      t_s_r: "c = 'RED'",
      t_s_r_2: "c = 'red'",
    });
  });

  test('says that a linked template is not read', () => {
    const linked = { type: 'Microsoft.Resources/deployments', properties: { templateLink: {} } };
    expect(findingsOf(template(rule('a = 1'), linked))).toMatchObject([{ code: 'ignored-part' }]);
  });
});

test("the emulator's file and az's list give a filter for each rule", () => {
  const subscriptions = [
    { Name: 'all' },
    { Name: 's', Rules: [emulated('one', '[a] = [b]'), emulated('two', "url = 'a://b/*'")] },
  ];
  expect(filtersOf(emulator(subscriptions))).toEqual({
    topic_1_s_one: 'a = b',
    topic_1_s_two: "url = 'a://b/*'",
  });
  expect(filtersOf([{ id: '/x', name: 'class', ...rule('a = 1').properties }])).toEqual({
    rule_class: 'a = 1',
  });
});

test.each([
  [emulator([{ Name: 's', Rule: [emulated('r', 'a = 1')] }]), 'no setting `Rule`'],
  [emulator([{ Name: 's', Rules: emulated('r', 'a = 1') }]), 'must be a list of objects'],
  [emulator([{ Name: 's' }]), 'no Service Bus rules'],
  [template({ type: BUS, name: 'ns' }), 'no Service Bus rules'],
  [template(rule('a = 1', { properties: { sqlFiltre: {} } })), 'no key `sqlFiltre`'],
  [template(rule('a = 1', { properties: undefined })), 'has no filter'],
  [template(rule('a = 1', { copy: { count: 801 } })), 'up to 800'],
  [json(template(rule('a = 1'))).replace('"sqlExpression"', '$&: "b = 1", $&'), 'given twice'],
])('a bad file is an error: %#', (content, words) =>
  expect(findingsOf(content)).toMatchObject([
    { severity: 'error', message: expect.stringContaining(words) },
  ]),
);

test('a file with a BOM, tabs and comments is checked in place, and builds', async () => {
  const config = (sql) =>
    [
      '\uFEFF// it\'s "ours"',
      '{ "UserConfig": { "Namespaces": [{ "Topics": [{ "Name": "t", /* one',
      '\ttopic */ "Subscriptions": [{ "Name": "s", "Rules": [{ "Name": "r", "Properties": {',
      `\t"FilterType": "Sql", "SqlFilter": { "SqlExpression": "${sql}" }, // last`,
      '} }] }] }] }] } }',
    ].join('\r\n');
  const cwd = scratch({ 'Config.json': config("a = 1 AND sys.Subject = 'x'") });
  expect(filtc(['check', '--target', 'service-bus', 'Config.json'], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(
      /^Config.json:4:66: error\[target-refuses\]: .* refuses `sys.Subject`.\n( {2}.*\n){3}$/,
    ),
  });
  expect(filtc(['build', 'Config.json', '-o', 'rules.mjs'], { cwd }).status).toBe(0);
  const { t_s_r } = await import(pathToFileURL(join(cwd, 'rules.mjs')).href);
  const applicationProperties = { A: 1 };
  expect(['x', 'y'].map((subject) => t_s_r.test({ subject, applicationProperties }))).toEqual([
    true,
    false,
  ]);
});

describe('--target service-bus', () => {
  const acting = (sqlExpression, sqlParameters) => ({
    filter: { to: 'a' },
    action: { sqlExpression, sqlParameters },
  });
  const objectionsTo = (filter) =>
    findingsOf(
      { dialect: 'azure', params: { n: 1, list: [1] }, filters: { it: filter } },
      TARGETS['service-bus'],
    )
      .filter(({ code }) => code !== 'ignored-part' && code !== 'always-fails')
      .map(({ severity, message }) => `${severity}: ${message}`);

  test.each([
    "color = 'red' AND qty > 3",
    "sys.Label LIKE 'a%' OR NOT EXISTS(a) OR b IS NULL OR c = TRUE OR d IN (1, NULL)",
    'EXISTS(sys.To) AND a = @n',
    `a = '${'x'.repeat(1018)}'`,
    { sqlExpression: 'a > @Day', sqlParameters: { '@day': { $timestamp: 0 } } },
    { name: 'r', filter: { subject: 'a', applicationProperties: { n: 1, b: true } } },
    { correlation: { label: 'a', to: null } },
    { azure: '1 = 1' },
    acting('SET a = a / 2; SET b = 1.5; SET c = TRUE; SET d = @d', { '@d': 1 }),
  ])('takes %j', (filter) => expect(objectionsTo(filter)).toEqual([]));

  test.each([
    ["sys.Subject = 'a' OR sys.subject = 'b'", '`sys.Subject`'],
    ['urgent', 'a value as a condition'],
    ['TRUE', 'a value as a condition'],
    ['a = 1 AND NOT FALSE', 'a value as a condition'],
    ['a + 1 IS NULL', 'IS NULL on anything but a property'],
    ['(a = 1) = TRUE', 'a condition as a value'],
    ["t > DATE('2026-01-01')", 'the function DATE'],
    [`a = '${'x'.repeat(1019)}'`, 'more than 1024 characters'],
    ['a IN (@list)', 'a parameter that is null, a list or bytes'],
    [{ azure: 'urgent' }, 'a value as a condition'],
    [{ sqlExpression: 'a = @b', sqlParameters: { b: 1 } }, 'without its @'],
    [{ sqlExpression: "a = '@b'", sqlParameters: { '@b': 1 } }, 'does not use'],
    [{ sqlExpression: 'a = @n' }, 'does not carry'],
    [{ correlation: { partitionKey: 'a' } }, '`partitionKey` in a correlation filter'],
    [{ correlation: {} }, 'without a field'],
    [{ subject: null }, 'without a field'],
    [{ messageId: 7 }, 'anything but a string'],
    [{ to: 'a', applicationProperties: { a: null } }, 'null, a list, a map or bytes'],
    [{ correlation: { applicationProperties: { a: [1] } } }, 'null, a list, a map or bytes'],
    [{ name: 'r'.repeat(51), filter: { to: 'a' } }, 'more than 50 characters'],
    [acting(`SET a = '${'x'.repeat(1015)}'`), 'an action of more'],
    [acting('SET a = sys.Subject'), '`sys.Subject`'],
    [acting("SET a = DATE('2026-01-01')"), 'the function DATE'],
    [acting('SET a = @n'), 'does not carry'],
    [acting('SET a = 1', { '@b': 1 }), 'which the action does not use'],
    [acting('SET a = @b', { '@b': null }), 'a parameter that is null'],
    [{ any: [{ to: 'a' }, { to: 'b' }] }, 'every filter but'],
    [{ sql: 'a = 1' }, 'every filter but'],
  ])('refuses %j, once', (filter, words) => {
    const [objection, ...more] = objectionsTo(filter);
    expect([objection, more]).toEqual([expect.stringMatching(/^error: .*Service Bus refuses/), []]);
    expect(objection).toContain(words);
  });

  test.each([
    ['price > 9.99', 'decimal'],
    ['a / 2 = 3', 'keeps the fraction'],
    ['sys.DeliveryCount > 1', 'always 1'],
    ['sys.TimeToLive > 60000', 'TimeSpan'],
    [{ label: 'a', properties: { n: 1 } }, 'as a string'],
    [{ applicationProperties: { n: 1 } }, 'AMQP property filter'],
  ])('warns of %j', (filter, words) => {
    const [objection, ...more] = objectionsTo(filter);
    expect([objection, more]).toEqual([expect.stringMatching(/^warning: /), []]);
    expect(objection).toContain(words);
  });

  test('takes text and rules on the command line, and no unused parameter', () => {
    const check = (...args) => filtc(['check', '--target', 'service-bus', ...args]);
    expect(check('a = @b', '-p', '@b=1', '-p', 'c=1')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(
        /^error.*the parameter `c`, which the filter does not use.\n.*\n$/,
      ),
    });
    expect(check('{"sqlExpression":"a = @b","sqlParameters":{"@b":1}}')).toEqual({
      status: 0,
      stdout: '{"azure":"a = 1"}\n',
      stderr: '',
    });
  });
});
