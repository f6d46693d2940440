/** The playground's messages, in the forms in which people have them. */
import { gzipSync } from 'node:zlib';
import rhea from 'rhea';
import { describe, expect, test } from 'vitest';
import { jsonLines, openPlayground, soon } from '../support/playground.js';

const START = { filter: "color = 'röd'", layout: 'rhea' };
const MESSAGES = [{ color: 'röd' }, { color: 'blue' }, { size: 1 }].map((properties) => ({
  application_properties: properties,
  body: 'A body that is long enough to wrap. '.repeat(3),
}));
const WANTED = ['Match', 'No match', 'Unknown'];

const LINES = jsonLines(...MESSAGES);
const BYTES = MESSAGES.map((message) => Buffer.from(rhea.message.encode(message)));
const encoded = (encoding, spell = (text) => text) =>
  BYTES.map((bytes) => spell(bytes.toString(encoding))).join('\n');
const wrapped = (width) => (text) => text.match(new RegExp(`.{1,${width}}`, 'g')).join('\n');

test.each([
  ['JSON Lines', LINES],
  ['JSON Lines from Windows', `\uFEFF${LINES.replaceAll('\n', '\r\n\r\n')}\r\n`],
  ['objects end to end', LINES.replaceAll('\n', '')],
  ['an array on one line', JSON.stringify(MESSAGES)],
  ['an indented array', JSON.stringify(MESSAGES, null, 2)],
  ['indented objects', MESSAGES.map((each) => JSON.stringify(each, null, '\t')).join(',\n')],
  ['base64', encoded('base64')],
  ['base64url', encoded('base64url')],
  ['wrapped base64', encoded('base64', wrapped(76))],
  ['base64 at 72 columns', encoded('base64', wrapped(72))],
  ['base64 at 80 columns', encoded('base64', wrapped(80))],
  ['base64 at 70 columns', encoded('base64', wrapped(70))],
  ['hex', encoded('hex')],
  ['wrapped hex', encoded('hex', wrapped(60))],
  ['spaced hex in capitals', encoded('hex', (text) => text.toUpperCase().replace(/../g, '$& '))],
  [
    'a mix',
    [BYTES[0].toString('hex'), jsonLines(MESSAGES[1]), BYTES[2].toString('base64')].join('\n'),
  ],
])('pasting %s', async (_, text) => {
  const { paste, verdicts } = await openPlayground(START);
  await paste('Messages', text);
  expect(await verdicts()).toEqual(WANTED);
});

describe('a bad line', () => {
  const [red, blue] = LINES.split('\n');

  test.each([
    ['{"color": red}', 'not JSON'],
    ['{"color": "red"', 'lacks a closing brace'],
    ['hello', 'neither a JSON object'],
    ['42', 'must be a JSON object'],
    [BYTES[0].toString('base64').slice(0, 24), 'damaged or cut short'],
  ])('%s is marked, and the rest still run', async (line, cause) => {
    const messages = [red, line, blue].join('\n');
    const { verdicts, texts } = await openPlayground({ ...START, messages });
    expect(await verdicts()).toEqual(['Match', 'Bad line', 'No match']);
    expect((await texts('.row .summary'))[1]).toContain(cause);
    expect((await texts('.messages .cm-lintRange')).join('')).toBe(line);
  });

  test.each([
    '// GET /orders/{id}',
    '12:00:01 INFO the handler got {',
    '{"color": "red',
    '    {"a": [1,',
  ])('%s leaves indented messages whole', async (line) => {
    const order = (color) => JSON.stringify({ color, items: [{ color: 'red' }] }, null, 2);
    const messages = [line, order('blue'), order('red')].join('\n');
    const { verdicts } = await openPlayground({ filter: "color = 'red'", messages });
    expect(await verdicts()).toEqual(['Bad line', 'No match', 'Match']);
  });

  test('in an indented array says where its mistake is', async () => {
    const messages = JSON.stringify(MESSAGES, null, 2).replace('"blue"', '"blue" "x"');
    const { verdicts, texts } = await openPlayground({ ...START, messages });
    expect(await verdicts()).toEqual(['Match', 'Bad line', 'Unknown']);
    expect((await texts('.row .summary'))[1]).toMatch(/, just after ….*"color": "blue"$/);
  });

  test('that swallows others says how far it runs', async () => {
    const messages = ['{oops', 'hello', '', red].join('\n');
    const { verdicts, texts } = await openPlayground({ ...START, messages });
    expect(await verdicts()).toEqual(['Bad line', 'Match']);
    expect((await texts('.row .summary'))[0]).toContain('runs on to line 2.');
    expect((await texts('.messages .cm-lintRange')).join('')).toBe('{oopshello');
  });
});

test('each result has a word, and a sign of its own beside its line', async () => {
  const { page } = await openPlayground();
  const signs = await page
    .locator('.verdict-gutter .sign')
    .evaluateAll((all) => all.map((sign) => [sign.title, getComputedStyle(sign).maskImage]));
  expect(signs.map(([word]) => word)).toEqual([
    'Match',
    'No match',
    'Unknown',
    'Failed',
    'No match',
  ]);
  expect(new Set(signs.map(([, shape]) => shape)).size).toBe(4);
});

test('messages of another layout are noticed', async () => {
  const { page, press, verdicts } = await openPlayground({
    ...START,
    layout: 'flat',
    messages: LINES,
  });
  await press('Use the layout rhea');
  expect(await verdicts()).toEqual(WANTED);
  expect(await page.locator('.rows :focus').count()).toBe(1);
});

test('new messages are all listed, though the old were narrowed down', async () => {
  const { press, paste, verdicts } = await openPlayground({ ...START, messages: LINES });
  await press('Match 1');
  expect(await verdicts()).toEqual(['Match']);
  await paste('Messages', `${LINES}\n${LINES}`);
  await soon(verdicts).toEqual([...WANTED, ...WANTED]);
});

test('a screen reader hears no count of matches while the filter has an error', async () => {
  const { text } = await openPlayground({ filter: 'a =', messages: '{}' });
  expect(await text('.for-readers[role=status]')).toBe('1 message not tested.');
});

describe('files', () => {
  test.each([
    ['JSON Lines', { 'a.jsonl': LINES }],
    ['UTF-16', { 'a.json': Buffer.from(`\uFEFF${JSON.stringify(MESSAGES)}`, 'utf16le') }],
    [
      'gzip, in several members',
      { 'a.gz': Buffer.concat(LINES.split('\n').map((line) => gzipSync(`${line}\n`))) },
    ],
    ['raw messages', Object.fromEntries(BYTES.map((bytes, at) => [`${at}.bin`, bytes]))],
  ])('dropping %s', async (_, files) => {
    const { drop, verdicts } = await openPlayground(START);
    await drop(files);
    await soon(verdicts).toEqual(WANTED);
  });

  test('a message with the keys of a template is still a message', async () => {
    const { drop, verdicts } = await openPlayground({ filter: "provider = 'a'" });
    await drop({
      'one.json': JSON.stringify({ parameters: {}, provider: 'a', Resources: [] }, null, 2),
    });
    await soon(verdicts).toEqual(['Match']);
  });

  test('one can be opened with the button, and undone', async () => {
    const { page, press, verdicts } = await openPlayground({ ...START, messages: '{}' });
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press('Open a file…')]);
    await chooser.setFiles({ name: 'a.txt', mimeType: 'text/plain', buffer: Buffer.from(LINES) });
    await soon(verdicts).toEqual(WANTED);
    await press('Undo');
    expect(await verdicts()).toEqual(['Unknown']);
  });

  test.each([
    ['is cut short', (bytes) => bytes.subarray(0, -8)],
    ['has a wrong checksum', (bytes) => bytes.fill(0, bytes.length - 8, bytes.length - 4)],
  ])('gzip that %s is named, and gives what it can', async (_, damage) => {
    const { drop, text, verdicts } = await openPlayground(START);
    await drop({ 'a.gz': damage(gzipSync(LINES)) });
    expect(await text('[role=alert]')).toContain('a.gz: the gzip data is damaged or cut short.');
    await soon(verdicts).toEqual(WANTED);
  });

  test('gzip that gives nothing replaces nothing', async () => {
    const { drop, text, verdicts } = await openPlayground({ ...START, messages: LINES });
    await drop({ 'a.gz': gzipSync(LINES).subarray(0, 11) });
    expect(await text('[role=alert]')).toBe('a.gz: the gzip data is damaged or cut short.');
    expect(await verdicts()).toEqual(WANTED);
  });

  test('gzip that inflates past the limit is refused', async () => {
    const { drop, text } = await openPlayground(START);
    await drop({ 'a.gz': gzipSync(Buffer.alloc(40e6, ' ')) });
    expect(await text('.notice p')).toBe('a.gz: this is more than 32 MB.');
  });
});

test('10,000 messages are counted, narrowed down and paged, and outlast a reload', async () => {
  const orders = Array.from({ length: 10_000 }, (_, id) => ({
    id,
    ...(id % 10 > 0 && { total: id % 1000 === 1 ? 'n/a' : id % 7 }),
  }));
  const { page, paste, press, counts, texts, text } = await openPlayground({ filter: 'total > 4' });
  await paste('Messages', jsonLines(...orders));
  const matches = orders.filter(({ total }) => total > 4).length;
  const wanted = [
    `Match ${matches.toLocaleString('en')}`,
    `No match ${(8990 - matches).toLocaleString('en')}`,
    'Unknown 1,000',
    'Failed 10',
  ];
  expect(await counts()).toEqual(wanted);
  await press('Unknown 1,000');
  await press('Next');
  expect(await text('.pager span')).toBe('51 to 100 of 1,000');
  expect((await texts('.row .line'))[0]).toBe('Line 501');
  await page.reload();
  await soon(counts).toEqual(wanted);
});

test('the filter is still checked while the messages keep a worker busy', async () => {
  const { page, paste, editor, texts, counts } = await openPlayground({ filter: 'TRUE' });
  await paste('Messages', jsonLines(...Array(10_000).fill({ s: 'äb'.repeat(500) })));
  // Minutes of work.
  const clauses = Array.from({ length: 3000 }, (_, at) => `UPPER(s) LIKE '%Ä_${at}%'`);
  await editor('Filter').fill(clauses.join(' OR '));
  await page.keyboard.press('ControlOrMeta+Home');
  await soon(() => texts('.filter .tok-keyword')).toContain('LIKE');
  await page.waitForTimeout(1000);
  expect(await texts('[aria-busy=true] h2')).toEqual(['Results']);
  await editor('Filter').press('ControlOrMeta+a');
  await page.keyboard.type('s IS NULL', { delay: 20 });
  await soon(counts).toEqual(['No match 10,000']);
});
