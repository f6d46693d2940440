/** Service Bus rules in the forms that Azure's tools write. */
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { buildSync } from 'esbuild';
import { compile, FilterIndex } from 'filtc';
import { expect, test } from 'vitest';
import { errorOf, everyEngine } from '../../support/engines.js';

const options = { layout: 'service-bus' };
const DAY = new Date('2026-01-01');
const PAID = { subject: 'paid', applicationProperties: { Color: 'red', qty: 7, at: DAY } };
const OTHER = {
  subject: 'sent',
  applicationProperties: { Color: 'blue', qty: 1, at: new Date(0) },
};
const sqlFilter = {
  sqlExpression: "color = 'red'",
  compatibilityLevel: 20,
  requiresPreprocessing: false,
};
const correlationFilter = {
  label: 'paid',
  to: null,
  properties: { color: 'red' },
  requiresPreprocessing: true,
};
const armSql = (sqlExpression) => ({ filterType: 'SqlFilter', sqlFilter: { sqlExpression } });

function expectOnlyPaid(rule) {
  const filter = compile(rule, options);
  for (const form of [rule, String(filter), { all: [rule, true] }])
    expect([PAID, OTHER].map(everyEngine(form, options))).toEqual(['T', 'F']);
  const index = new FilterIndex(options);
  index.add('it', rule);
  expect([PAID, OTHER].map((message) => index.match(message))).toEqual([['it'], []]);
  expect(filter.warnings).toEqual([]);
}

test.each([
  { sqlExpression: "sys.Label = 'paid'" },
  { sqlExpression: 'color = @C AND qty > @n', sqlParameters: { '@c': 'red', '@n': 5 } },
  { sqlExpression: 'qty > 5', sqlParameters: undefined },
  { subject: 'paid' },
  { subject: undefined, applicationProperties: { color: 'red' } },
  { subject: 'paid', to: null, applicationProperties: {} },
  { name: 'r', filter: { applicationProperties: { color: 'red' } }, action: {} },
  { name: 'r', filter: { sqlExpression: 'qty = 7' }, action: { sqlExpression: undefined } },
  sqlFilter,
  correlationFilter,
  { sqlFilter },
  {
    filterType: 'SqlFilter',
    sqlFilter,
    correlationFilter: { label: null, properties: {} },
    action: {},
  },
  { filterType: 'CorrelationFilter', correlationFilter, sqlFilter: { compatibilityLevel: 20 } },
  { properties: { filterType: 'SqlFilter', sqlFilter } },
  {
    type: 'Rules',
    apiVersion: '2021-11-01',
    name: "[parameters('r')]",
    dependsOn: [],
    properties: { sqlFilter },
  },
  { name: 'r', properties: { filter: { sqlExpression: '[[qty] > 5 AND 1 < [qty]' } } },
  {
    id: '/x',
    name: 'r',
    resourceGroup: 'g',
    systemData: null,
    correlationFilter: null,
    ...armSql('5 < [qty]'),
  },
  { id: '/x', ...armSql('[qty] + [qty] > 5 + [qty]') },
  armSql('[qty] = 7'),
  armSql('[[qty] * 2 > 5 + [qty]'),
  { Name: 'r', Properties: { FilterType: 'Sql', SqlFilter: { SqlExpression: 'qty = 7' } } },
  {
    Name: 'r',
    Properties: { FilterType: 'Correlation', CorrelationFilter: { Properties: { color: 'red' } } },
  },
  { FilterType: 'Correlation', CorrelationFilter: { Label: 'paid' } },
])('takes %j', expectOnlyPaid);

/** The package does not export its serializers, so they are bundled from its sources. */
function loadSerializers() {
  const main = createRequire(import.meta.url).resolve('@azure/service-bus');
  const contents = ['serializers/ruleResourceSerializer', 'util/atomXmlHelper']
    .map((name) => `export * from '../dist-esm/src/${name}.js';`)
    .join('');
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: dirname(main) },
    bundle: true,
    platform: 'node',
    packages: 'external',
    format: 'cjs',
    write: false,
  });
  const module = { exports: {} };
  new Function('module', 'require', outputFiles[0].text)(module, createRequire(main));
  return module.exports;
}

const sdk = loadSerializers();

/** What `getRule` gives, if the service hands back the XML that it was sent, with its own prefixes. */
async function readBack(filter) {
  const id = '<id>https://localhost/t/Subscriptions/s/Rules/r</id>';
  const sendRequest = ({ body }) => ({
    status: 200,
    bodyAsText: body
      .replaceAll('p4', 'i')
      .replaceAll('l28', 'd6p1')
      .replace('<updated>', `${id}$&`),
  });
  const serializer = new sdk.RuleResourceSerializer();
  const rule = { name: 'r', filter };
  const { parsedBody } = await sdk.executeAtomXmlOperation(
    { sendRequest },
    { headers: new Map() },
    serializer,
    {},
    rule,
  );
  return sdk.buildRule(parsedBody);
}

test.each([
  { sqlExpression: 'qty > 5' },
  { sqlExpression: 'color = @c AND qty > @n', sqlParameters: { '@c': 'red', '@n': 5 } },
  { subject: 'paid' },
  { applicationProperties: { color: 'red', qty: 7, at: DAY } },
])('takes what the SDK reads back of %j', async (filter) => {
  const rule = await readBack(filter);
  expectOnlyPaid(rule);
  expectOnlyPaid(rule.filter);
});

test('a date among the parameters comes back from canonical text', () => {
  const filter = compile({ sqlExpression: 'at >= @day', sqlParameters: { '@day': DAY } }, options);
  expect([PAID, OTHER].map(compile(String(filter), options).test)).toEqual([true, false]);
});

test("a rule's own parameters hide those of the options", () => {
  const params = { c: 'blue' };
  const canonical = (rule) => String(compile({ sqlExpression: 'a = @c', ...rule }, { params }));
  expect(canonical({ sqlParameters: { '@c': 'red' } })).toBe(`{"azure":"a = 'red'"}`);
  expect(canonical({})).toBe(`{"azure":"a = 'blue'"}`);
});

test("AMQP's property filters keep their meaning", () => {
  const matches = (filter) => compile(filter, options).test(PAID);
  expect(matches({ applicationProperties: { color: 'red' } })).toBe(false);
  expect(matches({ applicationProperties: { Color: '&p:r' } })).toBe(true);
  expect(matches({ properties: { subject: 'paid' } })).toBe(true);
  expect(matches({ filter: { applicationProperties: { Color: '&p:r' } } })).toBe(false);
  expect(matches({ not: [{ applicationProperties: { filter: 'a' } }] })).toBe(true);
});

test.each([
  [
    { filter: { subject: 'paid' }, action: { sqlExpression: 'SET a = 1 / 0' } },
    'division-by-zero',
    'action.sqlExpression',
  ],
  [
    { properties: { sqlFilter, action: { sqlExpression: 'REMOVE Label' } } },
    'suspicious-name',
    'properties.action.sqlExpression',
  ],
  [{ filterType: 'SqlFilter', sqlFilter, correlationFilter }, 'ignored-part', 'correlationFilter'],
  [{ filter: { subject: undefined } }, 'target-refuses', 'filter'],
])('warns of %j', (rule, code, path) => {
  const { warnings, test } = compile(rule, options);
  expect(warnings.map((each) => [each.code, each.path.join('.')])).toEqual([[code, path]]);
  expect(test(PAID)).toBe(true);
});

test.each([
  [{ sqlExpression: 'a = 1', sqlParams: {} }, 'no key `sqlParams`'],
  [{ sqlExpresion: 'a = 1' }, 'Did you mean `sqlExpression`?'],
  [{ subject: 'a', corelationId: 'b' }, 'Did you mean `correlationId`?'],
  [{ subject: 'a', sqlExpression: 'a = 1' }, 'no key `subject`'],
  [{ subject: 'a', sql: 'a = 1' }, 'one key, not 2'],
  [{ subject: 'a', Subject: 'b' }, 'given twice'],
  [{ subject: 'a', properties: { b: 1 } }, 'calls it `applicationProperties`'],
  [{ correlationFilter: { subject: 'a' } }, 'calls it `label`'],
  [{ name: 'r', filter: { subject: 'a' }, actions: {} }, 'Did you mean `action`?'],
  [{ filter: { subject: 'a' }, action: { sql: 'SET a = 1' } }, 'no key `sql`'],
  [{ filter: 'a = 1' }, 'At filter: Expected a map'],
  [{ name: 'r', filter: undefined }, 'has no filter'],
  [{ Name: 'r', Properties: {} }, 'has no filter'],
  [{ filter: sqlFilter, sqlFilter }, 'both `filter` and `sqlFilter`'],
  [{ sqlFilter, correlationFilter }, 'two filters'],
  [{ filterType: 'Regex', sqlFilter }, 'no filter type `Regex`'],
  [{ FilterType: 'Sql', CorrelationFilter: { Label: 'a' } }, 'has no `sqlFilter`'],
  [{ filterType: 'SqlFilter', sqlFilter: {} }, 'needs a string in `sqlExpression`'],
  [{ sqlExpression: 'a = @b', sqlParameters: { '@c': 1 } }, 'unbound-parameter'],
  [{ sqlExpression: 'a IN (@b)', sqlParameters: { '@b': [1] } }, 'cannot be a list'],
  [
    { Properties: { SqlFilter: { SqlExpression: 'a = = 1' } } },
    'At Properties.SqlFilter.SqlExpression:',
  ],
  [armSql("[parameters('f')]"), 'an expression of an ARM template'],
  [{ label: "[concat('a', 'b')]" }, 'an expression of an ARM template'],
  [
    { correlationFilter: { properties: { "[variables('k')]": 'a' } } },
    'an expression of an ARM template',
  ],
])('refuses %j', (rule, words) => expect(errorOf(rule).message).toContain(words));

test('each use of a parameter counts towards the limit on length', () => {
  const rule = (uses) => ({
    sqlExpression: Array(uses).fill('a = @A').join(' OR '),
    sqlParameters: { '@a': 'x'.repeat(100) },
  });
  const limits = { maxLength: 500 };
  expect(compile(rule(3), { limits }).fields).toHaveLength(1);
  expect(errorOf(rule(5), { limits }).code).toBe('limit');
});
