import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { CLI, filtc, scratch } from '../support/scratch.js';

const LINES = ['{"n":1, "text":"a } { b"}', '  {"n": 2.0,"é":1e400}', '{"m":3}'];
const text = (...lines) => lines.map((line) => `${line}\n`).join('');
const zipped = gzipSync(text(...LINES).repeat(5000));

const folder = scratch({
  'a.jsonl': text(...LINES),
  'b.jsonl': '{"n":"text"}\n{"n":4}',
  'a.gz': zipped,
  'cut.gz': zipped.subarray(0, -20),
  'rules.yaml': 'layout: json\nfilters: { one: n = 1, two: n = 2 }',
});
const match = (...args) => filtc(['match', ...args], { cwd: folder });

test('plain records need no layout, and a line is printed as it was', () => {
  expect(match('n < 3', 'a.jsonl')).toEqual({
    status: 0,
    stdout: text(LINES[0], LINES[1]),
    stderr: '',
  });
});

test('several files are one stream, and a report names its file', () => {
  const { status, stdout, stderr } = match(
    '-c',
    'n > 0',
    'a.jsonl',
    'none.jsonl',
    'b.jsonl',
    'a.gz',
  );
  expect([status, stdout]).toEqual([2, '10003\n']);
  expect(stderr).toContain('none.jsonl: there is no such file');
  expect(stderr).toContain('1 at line 1 of b.jsonl');
});

test('gzip is known by its content, and one that is cut short is trouble', () => {
  expect(filtc(['match', '-c', 'n = 1'], { input: zipped }).stdout).toBe('5000\n');
  expect(match('-c', 'n = 1', 'cut.gz')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('cut.gz: the gzip data is damaged or cut short'),
  });
});

test('-v chooses every good record that does not match', () => {
  expect(match('-v', 'n = 1', 'a.jsonl').stdout).toBe(text(LINES[1], LINES[2]));
  expect(match('-v', 'rules.yaml', 'a.jsonl').stdout).toBe(text(LINES[2]));
  expect(match('-vc', 'TRUE', 'a.jsonl')).toMatchObject({ status: 1, stdout: '0\n' });
  expect(filtc(['match', '-v', 'n = 1'], { input: '{"n":2}\n{"n":oops}\n{"n":\n' })).toMatchObject({
    status: 2,
    stdout: '{"n":2}\n',
  });
});

test('-q prints nothing, and does not wait for the end', async () => {
  expect(match('-q', 'n = 9', 'a.jsonl')).toEqual({ status: 1, stdout: '', stderr: '' });
  const child = spawn(process.execPath, [CLI, 'match', '-q', 'n = 1']);
  child.stdin.write(text(...LINES));
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test.each([
  ["n = 1 OR txet = 'a'", 'no record has `txet`. Is `txet` a slip for `text`?'],
  ['m = 3 AND n.x IS NULL', 'no record has `n.x`.'],
  ['{"eventBridge":{"n":[1],"deep":{"er":[1]}}}', 'no record has `deep.er`.'],
])('says when no record has a field of %s', (filter, note) => {
  expect(match('-c', filter, 'a.jsonl').stderr).toContain(`filtc: ${note}`);
});

test('finds the fields of items, and those in the body of a record', () => {
  const input = JSON.stringify({
    topic: 't',
    partition: 0,
    offset: 1,
    payload: '{"items":[{"qty":2}]}',
  });
  const filter = 'SOME i IN body.items SATISFIES i.qty = 2 OR i.none = 1 END';
  expect(filtc(['match', '-c', '-d', 'event', '-l', 'kafka', filter], { input })).toEqual({
    status: 0,
    stdout: '1\n',
    stderr: 'filtc: no record has `body.items[*].none`.\n',
  });
});

test('a long file shows its progress on a terminal alone, in flat memory', () => {
  // Each look at the clock is a second later, so that no slow run is needed.
  const prelude = `let time = 0; Date.now = () => (time += 1000); process.stderr.isTTY = process.env.TERMINAL === 'yes';`;
  const cwd = scratch({
    'long.jsonl': text(`{"n":1,"pad":"${'x'.repeat(1000)}"}`).repeat(60_000),
    'prelude.cjs': prelude,
  });
  const [terminal, pipe] = ['yes', 'no'].map((TERMINAL) =>
    spawnSync(
      process.execPath,
      ['--max-old-space-size=40', '-r', './prelude.cjs', CLI, 'match', '-c', 'n = 1', 'long.jsonl'],
      {
        cwd,
        env: { ...process.env, TERMINAL },
        encoding: 'utf8',
      },
    ),
  );
  expect([pipe.stdout, pipe.stderr, terminal.stdout]).toEqual(['60000\n', '', '60000\n']);
  expect(terminal.stderr).toContain('50% of 62 MB in long.jsonl');
  expect(terminal.stderr.endsWith('\r\x1b[K')).toBe(true);
});

test('a key with an empty list or an object is there', () => {
  const input = '{"tags":[],"d":{"a":1}}';
  expect(filtc(['match', '--pattern', '{"tags":["a"],"d":[1]}'], { input }).stderr).toBe('');
});

test('a name that is both a section and a path is not guessed at', () => {
  const input = text('{"a":{"b":1},"b":2}', '{"a":{"b":2},"b":1}');
  expect(filtc(['match', 'a.b = 1'], { input })).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('--dialect event'),
  });
  expect(filtc(['match', '-d', 'event', 'a.b = 1'], { input }).stdout).toBe(
    text('{"a":{"b":1},"b":2}'),
  );
});

test('the record that shows the layout may come in a later piece of the input', () => {
  const input = text(...Array(900).fill(`{"subject":"${'x'.repeat(1000)}"}`), '{"level":"error"}');
  expect(filtc(['match', '-c', "level = 'error'"], { input })).toEqual({
    status: 0,
    stdout: '1\n',
    stderr: '',
  });
});

test.each(['kafka-record', 'confluent'])(
  "%s reads the topic, headers and body of kcat's output",
  (layout) => {
    const input = JSON.stringify({
      topic: 't',
      partition: 0,
      offset: 1,
      headers: ['n', '2'],
      payload: '{"total":5}',
    });
    const args = [
      'match',
      '-c',
      '-d',
      'event',
      '-l',
      layout,
      "META('topic') = 't' AND n = '2' AND body.total > 1",
    ];
    expect(filtc(args, { input })).toEqual({ status: 0, stdout: '1\n', stderr: '' });
  },
);

test('a message of another layout is named as the cause of its failure', () => {
  const { stderr } = filtc(['match', '-l', 'kafka', 'n = 1'], {
    input: '{"MessageAttributes":{}}',
  });
  expect(stderr).toMatch(/1 at line 1: the layout `kafka` cannot read the message.*`sqs`.*\n$/);
});

test('a lone CR ends a line, as it does in an editor', () => {
  const { stdout, stderr } = filtc(['match', 'n > 0'], { input: '{"n":1}\r{"n":\r{"n":3}\r' });
  expect(stdout).toBe(text('{"n":1}', '{"n":3}'));
  expect(stderr).toContain('line 2: ');
});

test('UTF-16 that is cut inside a character has a bad last line', () => {
  const input = Buffer.from('\uFEFF{"n":1}\n{', 'utf16le').subarray(0, -1);
  const { status, stdout, stderr } = filtc(['match', 'n > 0'], { input });
  expect([status, stdout]).toEqual([2, text('{"n":1}')]);
  expect(stderr).toContain('line 2: ');
});

test.each(['amqp', 'jms', 'azure', 'event'])(
  'in %s, a parameter written as 2.0 divides as that literal does',
  (dialect) => {
    const cwd = scratch({
      'f.yaml': `dialect: ${dialect}\nlayout: flat\nparams: { two: 2.0 }\nfilters: { half: n / @two = 2.5 }`,
    });
    const count = (...args) => filtc(['match', '-c', ...args], { cwd, input: '{"n":5}' }).stdout;
    expect(count('n / @two = 2.5', '-p', 'two=2.0', '--dialect', dialect)).toBe('1\n');
    expect(count('f.yaml')).toBe('half: 1\n');
  },
);

test("check's JSON has no edits", () => {
  const cwd = scratch({ 'f.yaml': 'filters: { a: n == 1 }' });
  const keysFor = (subject) =>
    Object.keys(
      JSON.parse(filtc(['check', subject, '--json'], { cwd }).stdout).diagnostics[0],
    ).join(' ');
  expect(keysFor('n == 1')).toBe('code message span hint severity drawing');
  expect(keysFor('f.yaml')).toBe('code message span hint severity drawing file line column');
});
