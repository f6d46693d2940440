import { expect, test } from 'vitest';
import { ConfigError, ConfigFile } from '../../../compiler/tools/manifest/config-file.js';
import { manifestIn } from '../../../compiler/tools/manifest/manifest-contents.js';

function findingsIn(text, holdsSecrets = false) {
  try {
    return manifestIn(new ConfigFile('filters.yaml', Buffer.from(text), holdsSecrets)).warnings;
  } catch (error) {
    if (error instanceof ConfigError) return error.findings;
    throw error;
  }
}

function edited(text) {
  const { span, text: replacement } = findingsIn(text).find(({ fileEdit }) => fileEdit).fileEdit;
  return text.slice(0, span.start) + replacement + text.slice(span.end);
}

const manifest = (filters) =>
  `layout: flat\nschema: { color: string, my-id: number, tag: string }\nfilters:\n  ${filters}\n`;

test.each([
  ["a: colour = 'red' # why", "a: color = 'red' # why"],
  ["a: 'color == ''red'''", "a: 'color = ''red'''"],
  ["a: 'color = “red”'", "a: 'color = ''red'''"],
  ['a: "\\tcolor = \\"x\\" && TRUE"', 'a: "\\tcolor = \\"x\\" AND TRUE"'],
  ["a: >-\n    color = 'red'\n    && tag = 'x'", "a: >-\n    color = 'red'\n    AND tag = 'x'"],
  [
    "a: |\r\n    color = 'red'\r\n    OR tga = 'x'",
    "a: |\r\n    color = 'red'\r\n    OR tag = 'x'",
  ],
  ["a: color = 'red'\n    && tag = 'x'", "a: color = 'red'\n    AND tag = 'x'"],
  ['a: myid > 1', 'a: "[my-id] > 1"'],
  ['a: { sql: 1 < myid }', 'a: { sql: "1 < [my-id]" }'],
  ['a: { anny: [true] }', 'a: { any: [true] }'],
  ['a: { eventBridge: { colour: [red] } }', 'a: { eventBridge: { color: [red] } }'],
  ['a: { eventBridge: { color: red } }', 'a: { eventBridge: { color: [red] } }'],
  ["a: { eventBridge: { tag: [exists: 'true'] } }", 'a: { eventBridge: { tag: [exists: true] } }'],
  [
    `a: { eventBridge: '{"tag": [{"prefx": "a"}]}' }`,
    `a: { eventBridge: '{"tag": [{"prefix": "a"}]}' }`,
  ],
  [`a: '{"sql": "tag = ‘x’"}'`, `a: '{"sql": "tag = ''x''"}'`],
  ["a: tag = 'x #1'", `a: "tag = 'x #1'"`],
  ["a: tag = 'x #1' OR tag = 'y #2' # why", `a: "tag = 'x #1' OR tag = 'y #2'" # why`],
  ["a:\n    sql: tag IN ('x #1')", `a:\n    sql: "tag IN ('x #1')"`],
  [
    'a:\n    applicationProperties:\n      tag: Order #12',
    'a:\n    applicationProperties:\n      tag: "Order #12"',
  ],
  ["a: tag = 'x'\n    b: tag = 'y'", "a: tag = 'x'\n  b: tag = 'y'"],
  ["a: tag = 'x'\n b: tag = 'y'\n  c: TRUE", "a: tag = 'x'\n  b: tag = 'y'\n  c: TRUE"],
])('the edit of %j gives %j', (filters, meant) => {
  expect(edited(manifest(filters))).toBe(manifest(meant));
  expect(findingsIn(manifest(meant))).toEqual([]);
});

test('a JSON file and a setting have edits too', () => {
  const json = (setting, sql) => JSON.stringify({ [setting]: 'jms', filters: { a: sql } });
  expect(edited(json('dialekt', 'a = 1'))).toBe(json('dialect', 'a = 1'));
  expect(edited(json('dialect', 'my-id = 1'))).toBe(json('dialect', '"my-id" = 1'));
});

test('a finding that hides a secret has no edit', () => {
  const [finding] = findingsIn('filters:\n  a: url = ‘amqp://me:pw@host’', true);
  expect([finding.code, finding.edit, finding.fileEdit]).toEqual(['syntax', undefined, undefined]);
});

test.each([
  ["a: tag = 'x #1'", 'error', "`#1'`"],
  ['a: tag = #general', 'error', '`#general`'],
  ['a: ref = order #12', 'warning', '`#12`'],
  ['a:\n    direct: news #general', 'warning', '`#general`'],
])('in %j, YAML is said to take a comment', (filters, severity, comment) => {
  expect(findingsIn(`filters:\n  ${filters}\n`)).toMatchObject([
    {
      severity,
      message: expect.stringContaining(`${comment} as a comment`),
      hint: expect.stringContaining('double quotes'),
    },
  ]);
});

test.each([
  "a: tag = 'x' #1 in the list",
  'a: gift #todo',
  'a:\n    direct: news # 1',
  'a:\n    direct: news  #1',
  "a:\n    sql: tag = 'x' #todo",
  "a: tag = 'x # it is open",
  'a: tag = # to come',
])('the comment in %j is an ordinary one', (filters) => {
  const messages = findingsIn(`filters:\n  ${filters}\n`).map(({ message }) => message);
  expect(messages.join()).not.toContain('comment');
});

test.each([
  ['  a: x = 1\n    b: y = 2\n  c: z', 3, '`b` is indented further than `a` before it.'],
  ['  a: "x = 1"\n\n  # why\n   b: y', 5, '`b` is indented further than `a` before it.'],
  ['    a: x = 1\n  b: y = 2', 3, '`b` is indented less far than `a` before it.'],
  ['  a: >-\n    x = 1\n   b: y = 2', 4, '`b` is indented further than `a` before it.'],
  ['  a: x\n    b:\n      topic: y', 3, '`b` is indented further than `a` before it.'],
  [
    '  a:\n    any:\n      - x: 1\n     - y',
    5,
    'This item is indented less far than the item before it.',
  ],
])('the error in %j is about indentation', (filters, line, message) => {
  expect(findingsIn(`filters:\n${filters}\n`)).toMatchObject([
    { line, message, hint: expect.stringMatching(/Indent it by \d spaces/) },
  ]);
});

test('a rule that is not indented at all is told to be', () => {
  expect(findingsIn('filters:\n  a: x\nheavy: y')[0].hint).toContain('indent it');
});

test('a colon in a filter is still a matter of quoting', () => {
  expect(findingsIn("filters:\n  a: x = 'b: c'\n")[0].hint).toContain("YAML's quoting");
});
