import { validate } from 'filtc';
import { expect, test } from 'vitest';
import { withoutPath } from '../../../compiler/diagnostics/reporter.js';
import { ORDER_SCHEMA as schema } from '../../support/order-schema.js';
import { filtc } from '../../support/scratch.js';

const FLAT = { schema, layout: 'flat' };
const EVENTS = { ...FLAT, dialect: 'event' };
const [JMS, AZURE] = [{ dialect: 'jms' }, { dialect: 'azure' }];
const KAFKA = { dialect: 'event', layout: 'kafka-record' };
const OPEN = { schema: { ...schema, additionalProperties: true }, layout: 'flat' };
const WITH_BODY = { ...KAFKA, schema: { properties: { body: schema } } };

function edited(text, options) {
  const { edit } = validate(text, options).find((diagnostic) => diagnostic.edit);
  return text.slice(0, edit.span.start) + edit.text + text.slice(edit.span.end);
}

const IN_SQL = [
  ['a == 1', 'a = 1'],
  ['a !== 1', 'a <> 1'],
  ['a => 1', 'a >= 1'],
  ['a ≤ 1', 'a <= 1'],
  ['a != 1', 'a <> 1', JMS],
  ['a && b', 'a AND b'],
  ['(a)||b', '(a) OR b'],
  ['(!a)', '(NOT a)'],
  ['a = 1; ', 'a = 1 '],
  ['a = ‘red’', "a = 'red'"],
  ['a = “it’s” OR b', "a = 'it’s' OR b"],
  ["a = 'red’ OR b", "a = 'red' OR b"],
  ['a > –1', 'a > -1'],
  ['a\u200b = 1', 'a = 1'],
  ['a ADN b', 'a AND b'],
  ['a gte 1', 'a >= 1'],
  ['a NOT equals 1', 'a <> 1'],
  ["b AND a STARTS WITH '5%'", "b AND a LIKE '5!%%' ESCAPE '!'"],
  ["a.x NOT ILIKE 'Re%'", "LOWER(a.x) NOT LIKE 're%'"],
  ["endsWith(a, 'x') OR b", "a LIKE '%x' OR b"],
  ["b OR name.startsWith('x')", "b OR name LIKE 'x%'"],
  ["a LIKE 'x*'", "a LIKE 'x%'"],
  ['a = NULL', 'a IS NULL'],
  ['(a + 1)<>null OR b', '(a + 1) IS NOT NULL OR b'],
  ['NULL = a', 'a IS NULL'],
  ['a = "red"', "a = 'red'", JMS],
  ['color = "red"', "color = 'red'", { ...FLAT, ...JMS }],
  ['"x-id" = 1', '[x-id] = 1'],
  ['a = red', "a = 'red'", AZURE],
  ['retry-count > 1', '[retry-count] > 1', FLAT],
  ['a > 2026-01-31', "a > '2026-01-31'"],
  ["JMSTimestamp > '1970-01-02'", 'JMSTimestamp > 86400000', JMS],
  ['$id = 1', '[$id] = 1'],
  ['data.in = 1', 'data.[in] = 1'],
  ["colour = 'red'", "color = 'red'", FLAT],
  ["colour = 'red'", "color = 'red'", OPEN],
  ["a.colour = 'red'", "a.color = 'red'", { schema }],
  ['retrycount > 1', '[retry-count] > 1', FLAT],
  ['dta.total > 1', 'data.total > 1', EVENTS],
  ['data.totl > 1', 'data.total > 1', EVENTS],
  ["color IN ('red', 'it s')", "color IN ('red', 'it''s')", FLAT],
  ["LOWR(a) = 'x'", "LOWER(a) = 'x'"],
  ['acme:sise(a) > 1', 'acme:size(a) > 1', { functions: { 'acme:size': () => 1 } }],
  ['a > @laest', 'a > @least', { params: { least: 1 } }],
  ["p.subjet = 'x'", "p.subject = 'x'"],
  ["h.subject = 'x'", "p.subject = 'x'"],
  ["p.[contnt-type] = 'x'", "p.content_type = 'x'"],
  ["propertes.subject = 'x'", "properties.subject = 'x'"],
  ['properties.plan = 1', '[properties].plan = 1', { layout: 'flat' }],
  ["JMSTyp = 'x'", "JMSType = 'x'", JMS],
  ["jmstype = 'x'", "JMSType = 'x'", JMS],
  ["JMSType = 'x'", "p.subject = 'x'"],
  ["p.subject = 'x'", "JMSType = 'x'", JMS],
  ["sys.Lable = 'x'", "sys.Label = 'x'", AZURE],
  ["sys.Subject = 'x'", "sys.Label = 'x'", AZURE],
  ["MessageId = 'x'", "sys.MessageId = 'x'", AZURE],
  ['order.id = 1', '[order.id] = 1', AZURE],
  ["META('topik') = 'x'", "META('topic') = 'x'", KAFKA],
  ["topic = 'x'", "META('topic') = 'x'", KAFKA],
  ['value.qty > 1', 'body.qty > 1', KAFKA],
  ['qty > 1', 'body.qty > 1', WITH_BODY],
];

test.each(IN_SQL)('the edit of %s gives %s', (text, meant, options = {}) => {
  expect(edited(text, options)).toBe(meant);
  expect(validate(meant, options)).toEqual([]);
});

test.each(IN_SQL)('in JSON, the edit of %s is escaped', (text, meant, options = {}) => {
  const inJson = (sql) => JSON.stringify({ all: ['1 = 1', `\t${sql}`] });
  expect(edited(inJson(text), options)).toBe(inJson(meant));
});

const IN_PATTERNS = [
  ['{"colour":["red"]}', '{"color":["red"]}'],
  ['{"data":{"totl":[1]}}', '{"data":{"total":[1]}}'],
  ['{"data.totl":[1]}', '{"data.total":[1]}'],
  ['{"$or":[{"qty":[1]},{"gfit":[true]}]}', '{"$or":[{"qty":[1]},{"gift":[true]}]}'],
  ['{"color":["red","gren"]}', '{"color":["red","green"]}'],
  ['{"color":[{"prefx":"r"}]}', '{"color":[{"prefix":"r"}]}'],
  ['{"color":[{"anything-but":{"sufix":"d"}}]}', '{"color":[{"anything-but":{"suffix":"d"}}]}'],
  ['{"qty":[{"exists":"false"}]}', '{"qty":[{"exists":false}]}'],
  ['{"color":"red"}', '{"color":["red"]}'],
  ['{"color":{"prefix":"r"}}', '{"color":[{"prefix":"r"}]}'],
];

test.each(IN_PATTERNS)('the edit of the pattern %s gives %s', (pattern, meant) => {
  const asObject = (json) => `{"eventBridge": ${json}}`;
  const asText = (Pattern) => JSON.stringify({ FilterCriteria: { Filters: [{ Pattern }] } });
  for (const written of [asObject, asText]) {
    expect(edited(written(pattern), FLAT)).toBe(written(meant));
    expect(validate(written(meant), FLAT)).toEqual([]);
  }
});

test.each([
  ['{"anny": ["a"]}', '{"any": ["a"]}'],
  ['{"properties": {"subjet": "x"}}', '{"properties": {"subject": "x"}}'],
  ['{"correlation": {"lable": "x"}}', '{"correlation": {"label": "x"}}'],
  ['{"applicationProperties": {"qyt": 1}}', '{"applicationProperties": {"qty": 1}}', FLAT],
  ['{"topic": "orders.+"}', '{"topic": "orders.*"}'],
  ['{"direct": "orders.*"}', '{"topic": "orders.*"}'],
  [
    '{"FilterCriteria": {"Filter": []}}',
    '{"FilterCriteria": {"Filters": []}}',
    { layout: 'lambda' },
  ],
  [
    '{"FilterPolicy": {}, "FilterPolicyScope": "MesageBody"}',
    '{"FilterPolicy": {}, "FilterPolicyScope": "MessageBody"}',
    { layout: 'sns' },
  ],
])('the edit of %s gives %s', (text, meant, options = {}) => {
  expect(edited(text, options)).toBe(meant);
  expect(validate(meant, options)).toEqual([]);
});

test.each([
  ['a > NULL'],
  ['a = @none', { params: { none: null } }],
  ['color = @c', { ...FLAT, params: { c: 'gren' } }],
  ["a CONTAINS 'x'"],
  ['a; b'],
  ['a XOR b'],
  ['JMSXDeliveryCount > 1'],
  ['zzz = 1', FLAT],
  ['{"eventBridge": {"color": ["red"], "colour": ["green"]}}', FLAT],
])('%s has no edit, as no one replacement mends it', (text, options = {}) => {
  expect(validate(text, options)[0]).not.toHaveProperty('edit');
});

test("in an object, an edit lies in its entry's text, and a key has none", () => {
  const [inText, ofKey] = validate({ all: ['a == 1', { anny: [] }] });
  expect(inText.edit).toEqual({ span: { start: 2, end: 4 }, text: '=' });
  expect(Object.keys(ofKey).sort()).toEqual(
    Object.keys(inText)
      .filter((key) => key !== 'edit')
      .sort(),
  );
});

test('a message can be had without its path', () => {
  const [inJson] = validate('{"eventBridge": {"a: b": []}}', { layout: 'json' });
  expect(inJson.message).toBe(`At eventBridge.a: b: ${withoutPath(inJson)}`);
  const [inSql] = validate('a == 1');
  expect(withoutPath(inSql)).toBe(inSql.message);
});

test.each(['a == 1', '{"anny": ["a"]}'])('check --json prints no edit for %s', (filter) => {
  const [diagnostic] = JSON.parse(filtc(['check', '--json', filter]).stdout).diagnostics;
  expect(Object.keys(diagnostic).filter((key) => /edit/i.test(key))).toEqual([]);
});

test("the JSON of validate's result has the edit", () => {
  const text = "a LIKE 'x*'";
  expect(JSON.parse(JSON.stringify(validate(text)))).toEqual(validate(text));
  expect(JSON.stringify(validate(text))).toContain('"edit"');
});
