import fc from 'fast-check';
import { compile, FilterError, validate } from 'filtc';
import { expect, test } from 'vitest';
import { DIALECT_NAMES, filterText, SEEDED } from '../../support/arbitraries.js';
import { eventFilter } from '../../support/events.js';
import { ORDER_SCHEMA as schema } from '../../support/order-schema.js';

const EVENTS = { dialect: 'event', layout: 'json', schema };

const found = (text, options) =>
  validate(text, options).map(({ code, span }) =>
    `${code} ${text.slice(span.start, span.end)}`.trim(),
  );

test.each([
  ["color = 'red'", {}, []],
  ['', {}, ['empty-filter']],
  ['', { dialect: 'jms' }, []],
  ['x = 1 AND x = 2', {}, ['never-matches x = 1 AND x = 2']],
  [
    "a == 1 && b == 2 || p.subjet = 'x'",
    {},
    ['syntax ==', 'syntax &&', 'syntax ==', 'syntax ||', 'unknown-field subjet'],
  ],
  [
    "colour = 'red' AND qty > AND (color = 'blue' OR color LIKE 'a*'",
    { schema },
    [
      'unknown-property colour',
      'syntax AND',
      "unknown-value 'blue'",
      "suspicious-pattern 'a*'",
      'syntax',
    ],
  ],
  ['a = 1 AND AND b = ', {}, ['syntax AND', 'syntax']],
  ["a = 'x AND b == 1", {}, ["syntax 'x AND b == 1"]],
  ['(price * qty', {}, ['syntax']],
  ['a = 1 AND ((b + 1', {}, ['syntax']],
  ['a = 1) AND b = = 2', {}, ['syntax )', 'syntax =']],
  ['(a = 1 AND b = 0x1', {}, ['bad-literal 0x1', 'syntax']],
  ['a = 1.e AND b = 0x1 AND c = 5L', {}, ['syntax e', 'bad-literal 0x1', 'bad-literal 5L']],
  ["a = 1 -- it's a note\nAND b = 2", {}, ['syntax --']],
  ['color = ‘red’ AND a = “b”', {}, ['syntax ‘', 'syntax “']],
  ['x BETWEEN 1 OR y BETWEEN 1 AND 2 AND z <', { dialect: 'jms' }, ['syntax OR', 'syntax']],
  ['x BETWEEN 1 AND 2 * 3 AND between == 1', {}, ['syntax BETWEEN', 'syntax ==']],
  ['a.b = 1 AND c != 2', { dialect: 'jms' }, ['syntax .', 'syntax !=']],
  ['a = AND sys.Lable = 1', { dialect: 'azure' }, ['syntax AND', 'unknown-field Lable']],
  [
    "SOME i IN data.items SATISFIES i.sku > AND i.sku = 'c' END AND colr = 1",
    EVENTS,
    ['syntax AND', "unknown-value 'c'", 'unknown-property colr'],
  ],
  ["SOME i IN data.items SATISFIES i.sku = 'a'", EVENTS, ['syntax']],
  ['qty == 1 /* never closed AND', EVENTS, ['syntax ==']],
])('%j', (text, options, wanted) => {
  expect(found(text, options)).toEqual(wanted);
});

test('in JSON, each span lies in the JSON', () => {
  const text =
    '{"all": [{"sql": "a = \\"\\u0041\\" AND b == 1"}, {"topic": 5}, {"properties": {"subjet": "x"}}]}';
  expect(found(text)).toEqual([
    'syntax ==',
    'bad-structure "topic": 5',
    'unknown-field "subjet": "x"',
  ]);
  expect(validate(text).map(({ path }) => path.join('.'))).toEqual([
    'all.0.sql',
    'all.1.topic',
    'all.2.properties.subjet',
  ]);
  expect(found('{"all": [true,}')).toEqual(['syntax }']);
});

test('a structured filter keeps its warnings beside its errors', () => {
  const rule = {
    filter: { sqlExpression: 'a = AND b =' },
    action: { sqlExpression: 'SET a = 1 / 0' },
  };
  expect(validate(rule).map(({ code }) => code)).toEqual(['syntax', 'syntax', 'division-by-zero']);
});

test('it throws only for a bad option', () => {
  expect([undefined, null, 7].map((filter) => validate(filter)[0].code)).toEqual(
    Array(3).fill('bad-structure'),
  );
  for (const options of [{ dialect: 'sql' }, { backend: 'gpu' }, { shema: {} }])
    expect(() => validate('a', options)).toThrow(TypeError);
});

test.each([
  ['too long', 'a == 1 OR '.repeat(100_000), 'limit', 1],
  ['too deep', '('.repeat(100_000), 'limit', 1],
  ['too deep after a mistake', `a == 1 AND ${'('.repeat(100_000)}`, 'syntax', 2],
  ['too deep inside a later clause', `a == 1 AND b = ${'-('.repeat(50_000)}`, 'syntax', 2],
  ['full of mistakes', 'a == 1 OR '.repeat(20_000), 'syntax', 20],
  ['long, with one mistake', `a == 1${' OR b = 2'.repeat(20_000)}`, 'syntax', 1],
])('a filter that is %s gets a short list', (_, text, code, count) => {
  const diagnostics = validate(text);
  expect([diagnostics[0].code, diagnostics.length]).toEqual([code, count]);
});

const SLIPS = [
  '',
  '(',
  ')',
  "'",
  '"',
  '[',
  ']',
  ' AND ',
  ' OR ',
  '==',
  ' NOT ',
  ',',
  '.',
  '--',
  '/*',
  ' END ',
  ' SOME ',
  '😀',
];

const damaged = (texts) =>
  fc
    .tuple(
      texts,
      fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom(...SLIPS)), { maxLength: 3 }),
    )
    .map(([text, edits]) =>
      edits.reduce((each, [at, cut, slip]) => {
        const start = at % (each.length + 1);
        return each.slice(0, start) + slip + each.slice(start + cut);
      }, text),
    );

test.each([...DIALECT_NAMES, 'event'])('in %s, it says all that compile does', (dialect) => {
  const texts = dialect === 'event' ? eventFilter : filterText(dialect);
  fc.assert(
    fc.property(damaged(texts), (text) => {
      const diagnostics = validate(text, { dialect });
      for (const { span } of diagnostics)
        expect(0 <= span.start && span.start <= span.end && span.end <= text.length).toBe(true);
      let warnings;
      try {
        ({ warnings } = compile(text, { dialect, backend: 'interpreter' }));
      } catch (error) {
        if (!(error instanceof FilterError)) throw error;
        const place = ({ code, message, span }) => ({ code, message, span });
        return void expect(diagnostics.map(place)).toEqual(
          expect.arrayContaining(error.diagnostics.map(place)),
        );
      }
      expect(new Set(diagnostics)).toEqual(new Set(warnings));
    }),
    SEEDED,
  );
});
