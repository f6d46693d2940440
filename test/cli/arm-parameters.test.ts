/** The parameters of an ARM template: from -p, from a parameters file, or known only after deployment. */
import { describe, expect, test } from 'vitest';
import { filtc, scratch } from '../support/scratch.js';

const SUBSCRIPTION = 'Microsoft.ServiceBus/namespaces/topics/subscriptions';
const parameters = {
  sql: { type: 'string' },
  color: { type: 'string' },
  least: { type: 'int', defaultValue: 1 },
  isOn: { type: 'bool', defaultValue: true },
  list: { type: 'array' },
};
const rule = (path, sqlExpression, more) => ({
  type: `${SUBSCRIPTION}/rules`,
  name: `ns/${path}`,
  properties: { sqlFilter: { sqlExpression } },
  ...more,
});
const template = (...resources) => JSON.stringify({ parameters, resources });
const given = (entries) => JSON.stringify({ contentVersion: '1.0.0.0', parameters: entries });
/** The filter, with the parameter `color` in the place of each {0}. */
const colored = (sql) => `[format('${sql.replaceAll("'", "''")}', parameters('color'))]`;

const SQL = template(rule('t/s/r', "[parameters('sql')]"));
const run = (files, args, input = '') => filtc(args, { cwd: scratch(files), input });

describe('a parameters file beside its template', () => {
  const files = {
    'main.json': SQL,
    'main.parameters.json': given({ SQL: { value: '[amount] > [least]' } }),
    'cases.json':
      '[{"message":{"applicationProperties":{"amount":2,"least":1}},"expect":["t_s_r"]}]',
  };
  test.each([
    ['check main.json', '1 filter'],
    ['review main.json', '1 rule'],
    ['diff main.json main.json', 'same'],
    ['match main.json', '"subscription":"s"'],
    ['explain main.json', 'amount > least'],
    ['test main.json cases.json', '1 passed'],
    ['build main.json -o rules.mjs', ''],
  ])('serves %s, which names it', (command, words) =>
    expect(
      run(files, command.split(' '), '{"applicationProperties":{"amount":2,"least":1}}'),
    ).toEqual({
      status: 0,
      stdout: expect.stringContaining(words),
      stderr: expect.stringContaining('main.json takes its parameters from main.parameters.json'),
    }),
  );
});

test('a binding wins over the files, and a named file over the one beside', () => {
  const files = {
    'main.json': template(
      rule(
        't/s/r',
        "[format('a = ''{0}'' AND n = {1}', parameters('color'), parameters('least'))]",
      ),
      rule('t/s/off', 'n > 0', { condition: "[parameters('isOn')]" }),
    ),
    'main.parameters.json': 'not read',
    'a.json': given({ color: { value: 'red' }, least: { value: 2 }, isOn: { value: null } }),
    'b.json': '// no wrapper\n{ "least": { "value": 3 } }',
  };
  const matches = (a, n, ...params) => {
    const args = ['match', 'main.json', ...params.flatMap((each) => ['-p', each])];
    const { stdout, stderr } = run(
      files,
      args,
      JSON.stringify({ applicationProperties: { a, n } }),
    );
    expect(stderr).toBe('');
    return JSON.parse(stdout).filters;
  };
  expect(matches('red', 2, '@a.json')).toEqual(['t_s_r', 't_s_off']);
  expect(matches('x=1', 3, 'COLOR=x=1', 'a.json', 'b.json', 'isOn=False')).toEqual(['t_s_r']);
});

test.each([
  [given({ sql: 'a = 1' }), 'p.json:1:43: error[bad-setting]: `sql` has no `value`'],
  [given({ sql: { value: 'a = 1' }, Sql: { value: 'a = 2' } }), 'given twice'],
  [
    given({ sqll: { value: 'a = 1' } }),
    'p.json:1:43: warning[ignored-part]: main.json has no parameter `sqll`',
  ],
  [SQL, "not ARM's parameters file"],
  ['', "not ARM's parameters file"],
])('a fault in a parameters file is named: %#', (content, words) =>
  expect(
    run({ 'main.json': SQL, 'p.json': content }, ['check', 'main.json', '-p', 'p.json']).stderr,
  ).toContain(words),
);

test.each([
  ['check main.json -p sqll=1', 'Did you mean `sql`?'],
  ['check loop.json -p list=a', 'is of the type array'],
  ['check main.json -p absent.json', 'absent.json'],
  ['check p.json', 'Give the template'],
  ['check manifest.json -p p.json', '--param is for'],
  ['check aws.json -p color', 'Expected name=value'],
  ['match main.json', 'no rule that can be run'],
  ['build main.json -o rules.mjs', 'error[ignored-part]: `t_s_r` is left out'],
])('%s says what is wrong', (command, words) => {
  const Resources = {
    R: { Type: 'AWS::Events::Rule', Properties: { EventPattern: { source: ['a'] } } },
  };
  const files = {
    'main.json': SQL,
    'loop.json': template(rule('t/s/r', "[parameters('list')[0]]")),
    'p.json': '{ "$schema": "https://example.com/deploymentParameters.json#", "parameters": {} }',
    'manifest.json': '{ "filters": { "a": "a = 1" } }',
    'aws.json': JSON.stringify({ Resources }),
  };
  expect(run(files, command.split(' ')).stderr).toContain(words);
});

describe('a parameter without a value', () => {
  const review = (...resources) => {
    const { stdout, stderr } = run({ 'f.json': template(...resources) }, [
      'review',
      '--json',
      'f.json',
    ]);
    const { findings, rules } = JSON.parse(stdout);
    return { rules, stderr, kinds: [...new Set(findings.map(({ kind }) => kind))], findings };
  };

  test('equals itself in a string and in a correlation filter', () => {
    const correlationFilter = { properties: { a: "[parameters('color')]" } };
    expect(
      review(
        rule('t/s/a', colored("a = '{0}'")),
        rule('t/s/b', '', { properties: { correlationFilter } }),
      ),
    ).toMatchObject({ rules: 2, stderr: '', kinds: ['duplicate', 'unknown'] });
  });

  test.each([
    [["a = '{0}' AND a = 'red'"]],
    [["a = '{0}'", "a <> 'red'"]],
    [["a = '{0}'", "a LIKE '$%'"]],
    [["'{0}' <> 'red'"]],
    [["a LIKE '{0}'", "a LIKE '%}}'"]],
  ])('proves nothing about %j', (filters) => {
    const rules = filters.map((sql, at) => rule(`t/s/r${at}`, colored(sql)));
    expect(review(...rules).kinds).toEqual(['unknown']);
    expect(run({ 'f.json': template(...rules) }, ['check', 'f.json'])).toMatchObject({
      status: 0,
      stderr: '',
    });
  });

  test.each([
    rule('t/s/r', "[parameters('sql')]"),
    rule('t/s/r', colored('a > {0}')),
    rule('t/s/r', colored('[{0}] = 1')),
    rule('t/s/r', "[concat('a = ''', toLower(parameters('color')), '''')]"),
    rule('t/s/r', "[if(empty(parameters('color')), 'a = 1', 'a = 2')]"),
    rule('t/s/r', '', {
      properties: { correlationFilter: { properties: { "[parameters('color')]": 'a' } } },
    }),
    rule('t/s/r', 'a = 1', { copy: { name: 'all', count: "[length(parameters('list'))]" } }),
  ])('leaves a rule out, and its topic without a gap or a default rule: %#', (open) =>
    expect(
      review({ type: SUBSCRIPTION, name: 'ns/t/s' }, open, rule('t/other/r', 'b = 1')),
    ).toMatchObject({
      rules: 1,
      kinds: ['unknown'],
      stderr: expect.stringMatching(/warning.* left out, as it depends on `(sql|color|list)`/),
    }),
  );

  test('leaves other topics their gaps, and a rule its own faults', () => {
    const action = { sqlExpression: colored("SET a = '{0}'") };
    const tagging = rule('u/s/r', '', {
      properties: { sqlFilter: { sqlExpression: 'b = 1' }, action },
    });
    expect(review(rule('t/s/r', "[parameters('sql')]"), tagging).kinds).toEqual(['gap']);
    const broken = template(rule('t/s/r', colored("a == '{0}'")));
    expect(run({ 'f.json': broken }, ['check', 'f.json']).status).toBe(1);
  });

  test('makes an edit unknown to diff, and a catch-all too', () => {
    const files = {
      'old.json': template(
        rule('t/s/a', colored("a = '{0}'")),
        rule('t/s/b', "[parameters('sql')]"),
      ),
      'new.json': template(rule('t/s/a', "a = 'red'"), rule('t/s/b', 'a = 1')),
      'open.json': template(rule('t/s/a', 'a = 1'), rule('t/s/b', "[parameters('sql')]")),
    };
    const { changes } = JSON.parse(run(files, ['diff', '--json', 'old.json', 'new.json']).stdout);
    expect(changes.map(({ kind }) => kind)).toEqual(['unknown', 'unknown']);
    expect(run(files, ['review', '--catch-all', 'open.json']).stdout).toContain(
      'no exact catch-all',
    );
  });

  test('is what a Key Vault reference makes, whatever the default', () => {
    const files = {
      'f.json': template(rule('t/s/r', "[format('a = ''{0}''', parameters('least'))]")),
      'f.parameters.json': given({
        least: { reference: { keyVault: { id: 'v' }, secretName: 's' } },
      }),
    };
    const message = '{"applicationProperties":{"a":"7"}}';
    expect(run(files, ['match', 'f.json'], message)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Give -p 'least=…'"),
    });
    expect(run(files, ['match', 'f.json', '-p', 'least=7'], message).status).toBe(0);
  });
});
