import fc from 'fast-check';
import { complete, validate } from 'filtc';
import { expect, test } from 'vitest';
import { DIALECT_NAMES, filterText, isValid, SEEDED } from '../../support/arbitraries.js';
import { eventFilter } from '../../support/events.js';
import { ORDER_SCHEMA as schema } from '../../support/order-schema.js';

const FLAT = { schema, layout: 'flat' };
const EVENTS = { dialect: 'event', layout: 'json', schema };

const ODD_NAMES = ['detail-type', 'order.id', 'first name', 'aws:id', '2fa'];
const ODD = {
  layout: 'flat',
  schema: {
    properties: {
      level: { enum: [1, 10, 2.5, -3] },
      ...Object.fromEntries(ODD_NAMES.map((name) => [name, {}])),
    },
  },
};

/** The bar is the cursor. */
const at = (marked, options) => complete(marked.replace('|', ''), marked.indexOf('|'), options);

test.each([
  [
    '|',
    FLAT,
    'color qty gift [retry-count] data data.total data.items LOWER UPPER LEFT RIGHT SUBSTRING DATE UTC NOT EXISTS TRUE FALSE',
  ],
  ['CO|', FLAT, 'color'],
  ['ret|', FLAT, '[retry-count]'],
  ['ret|', { ...FLAT, dialect: 'jms' }, '"retry-count"'],
  ['tot|', EVENTS, 'data.total'],
  ['subj|', {}, 'p.subject'],
  ['subj|', { layout: 'kafka' }, ''],
  ['message_a|', {}, 'm.'],
  ['h.|', {}, 'durable priority ttl first_acquirer delivery_count'],
  ['properties.re|', {}, 'reply_to reply_to_group_id'],
  ['a.q|', { schema }, 'qty'],
  ['p.|', EVENTS, ''],
  ['data.|', EVENTS, 'total items'],
  ['data.items[0].|', FLAT, 'sku tags'],
  ['JMSXG|', { dialect: 'jms' }, 'JMSXGroupID JMSXGroupSeq'],
  ['sys.Se|', { dialect: 'azure' }, 'SessionId SequenceNumber'],
  ['user.g|', { dialect: 'azure', schema }, 'gift'],
  ["color = '|", FLAT, "'red' 'green' 'it''s'"],
  ['color <> gr|', FLAT, "'green'"],
  ["color NOT IN ('red', '|", FLAT, "'green' 'it''s'"],
  ['color IN (|', { ...FLAT, dialect: 'jms' }, "'red' 'green' 'it''s'"],
  ["UPPER(color) = '|", FLAT, ''],
  ["JMSDeliveryMode = 'P|", { dialect: 'jms' }, "'PERSISTENT'"],
  ['gift = TR|', FLAT, 'TRUE'],
  ['qty = TR|', { schema: { qty: 'number' }, layout: 'flat' }, ''],
  ['qty > @|', { params: { least: 1, '@most': 2 } }, '@least @most'],
  ['ac|', { functions: { 'acme:size': () => 1 }, layout: 'flat' }, 'acme:size'],
  ['LE|', EVENTS, 'LEFT LENGTH'],
  ['LE|', { dialect: 'jms' }, ''],
  ['x |', {}, 'IN LIKE IS NOT AND OR'],
  ['x |', { dialect: 'jms' }, 'IN LIKE BETWEEN IS NOT AND OR'],
  ['qty |', FLAT, 'IN IS NOT'],
  ['color NOT |', FLAT, 'IN LIKE'],
  ['x IS |', {}, 'NULL NOT'],
  ['x IS NOT |', {}, 'NULL'],
  ["x LIKE 'a%' |", {}, 'AND OR ESCAPE'],
  ['x BETWEEN 1 |', { dialect: 'jms' }, 'AND'],
  ['x BETWEEN 1 AND 2 |', { dialect: 'jms' }, 'AND OR'],
  ['SOME |', EVENTS, ''],
  ['SOME i |', EVENTS, 'IN'],
  ['SOME i IN |', EVENTS, 'data data.items'],
  ['SOME i IN data.items |', EVENTS, 'SATISFIES'],
  ['SOME i IN data.items SATISFIES i.|', EVENTS, 'sku tags'],
  ["SOME i IN data.items SATISFIES i.sku = '|", EVENTS, "'a' 'b'"],
  ["SOME i IN data.items SATISFIES 'x' IN |", EVENTS, 'i i.tags'],
  ["SOME i IN data.items SATISFIES i.sku = 'a' |", EVENTS, 'AND OR END'],
  ['SOME i IN data.items SATISFIES gift END AND i.|', EVENTS, ''],
  ['qty == && (((gi|', FLAT, 'gift'],
  ['gift -- co|', EVENTS, ''],
  ['gift /* a */ A|', EVENTS, 'AND'],
  ['qty > 1|', FLAT, ''],
  ['{"sql": "|', FLAT, ''],
  ['p.subjet|', {}, 'subject'],
  ['colour|', FLAT, 'color'],
  ["color = 'gren|", FLAT, "'green'"],
  ['gift ADN|', FLAT, 'AND'],
  ['late|', { layout: 'flat' }, ''],
  [
    'level = |',
    { ...ODD, dialect: 'jms' },
    '1 10 2.5 -3 level "detail-type" "order.id" "first name" "aws:id" "2fa"',
  ],
  ['level = 1|', ODD, '1 10'],
  ['level IN (1, 1|', ODD, '10'],
  ['level = 2.|', ODD, '2.5'],
  ['level = -|', ODD, '-3'],
  ['qty-q|', FLAT, 'qty'],
])('%s', (marked, options, labels) => {
  expect(
    at(marked, options)
      .map(({ label }) => label)
      .join(' '),
  ).toBe(labels);
});

test.each([
  ["co|lr = 'red'", "color = 'red'"],
  ["color = 'gr|ey' OR color = 'red'", "color = 'green' OR color = 'red'"],
  ["color = 'gr| OR color = 'red'", "color = 'green' OR color = 'red'"],
  ['[re|try] > 1', '[retry-count] > 1'],
  ["color = '😀' OR data.t| > 1", "color = '😀' OR data.total > 1"],
])('the first completion of %s replaces the whole word', (marked, wanted) => {
  const [{ label, span }] = at(marked, FLAT);
  const text = marked.replace('|', '');
  expect(text.slice(0, span.start) + label + text.slice(span.end)).toBe(wanted);
});

test.each([
  ['col|qty > 3', 'colorqty > 3'],
  ['col|weight > 3', 'colorweight > 3'],
  ['col|NOT gift', 'colorNOT gift'],
  ['|qty > 3', 'colorqty > 3'],
  ['col|or', 'color'],
  ['col|our', 'color'],
  ['dat|al > 1', 'data > 1'],
  ['data.|total > 1', 'data.total > 1'],
  ['data.t|qty > 1', 'data.totalqty > 1'],
  ['p.subjet| = 1', 'p.subject = 1', {}],
  ['detail-t| = 1', '[detail-type] = 1', ODD],
  ['NOT detail-|type = 1', 'NOT [detail-type] = 1', ODD],
  ['detail-t|level = 1', '[detail-type]level = 1', ODD],
  ['order.i|', '[order.id]', { ...ODD, dialect: 'event' }],
  ['order.i|', '"order.id"', { ...ODD, dialect: 'jms' }],
  ['first n|', '[first name]', ODD],
  ['aws:|', '[aws:id]', ODD],
  ['2f|', '[2fa]', ODD],
  ['level = 1|0', 'level = 1', ODD],
])('the first completion of %s gives %s', (marked, wanted, options = FLAT) => {
  const [{ label, span }] = at(marked, options);
  const text = marked.replace('|', '');
  expect(text.slice(0, span.start) + label + text.slice(span.end)).toBe(wanted);
});

test('each says what it is', () => {
  const span = { start: 0, end: 1 };
  expect([...at('q|', FLAT), ...at('s|', FLAT)]).toEqual([
    { label: 'qty', kind: 'field', span, detail: 'a number, optional' },
    {
      label: 'SUBSTRING',
      kind: 'function',
      span,
      detail: 'SUBSTRING(text, start, count) gives a string',
    },
  ]);
});

test('a schema that refers to itself gives a short list', () => {
  const keys = Array.from({ length: 50 }, (_, at) => [`k${at}`, { $ref: '#' }]);
  const endless = { type: 'object', properties: Object.fromEntries(keys) };
  expect(at('k1.k2.k3.k4.k5.|', { schema: endless })).toHaveLength(150);
});

test('a bad option or offset is refused', () => {
  expect(() => complete('a', 1, { dialect: 'sql' })).toThrow(TypeError);
  expect(() => complete('a', 2)).toThrow('from 0 to 1');
});

test.each([...DIALECT_NAMES, 'event'])('in %s, the parser takes every completion', (dialect) => {
  const texts = dialect === 'event' ? eventFilter : filterText(dialect);
  fc.assert(
    fc.property(texts, fc.nat(), (text, cut) => {
      fc.pre(isValid(text, dialect));
      const start = text.slice(0, cut % (text.length + 1));
      for (const { label, span } of complete(start, start.length, { dialect, layout: 'flat' })) {
        const completed = `${start.slice(0, span.start)}${label}`;
        const misfits = validate(completed, { dialect }).filter(
          (each) =>
            each.code === 'syntax' &&
            each.span.start === span.start &&
            each.message.startsWith('Expected'),
        );
        expect(misfits, completed).toEqual([]);
      }
    }),
    { ...SEEDED, numRuns: SEEDED.numRuns / 2 },
  );
});

test('TRUE and FALSE come first only beside a boolean', () => {
  const labels = (marked) => at(marked, FLAT).map(({ label }) => label);
  expect(labels('gift = |').slice(0, 2)).toEqual(['TRUE', 'FALSE']);
  expect(labels('LOWER(color) = |').slice(-2)).toEqual(['TRUE', 'FALSE']);
});
