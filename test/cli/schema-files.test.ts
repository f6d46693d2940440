import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { rollup as plugin } from 'filtc/plugin';
import { rollup } from 'rollup';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { parse } from 'yaml';
import { ROUTES_SETTINGS } from '../../compiler/tools/manifest/routes-contents.js';
import { DEFAULT_LIMITS, DIALECTS, LAYOUTS } from '../../compiler/exports/for-tools.js';
import { MANIFEST_SETTINGS } from '../../compiler/tools/manifest/manifest-contents.js';
import { CLI, filtc, ROOT, scratch } from '../support/scratch.js';

const json = JSON.stringify;
const manifest = (schema, filter = "buyer.home.city = 'x'") =>
  json({ dialect: 'event', layout: 'flat', schema, filters: { a: filter } });
const FILES = {
  'rules/my.filters.json': manifest('../types/order.json'),
  'types/order.json': json({
    $id: 'https://example.com/order',
    type: 'object',
    properties: { buyer: { $ref: 'parts/all people.yaml#/$defs/person' } },
  }),
  'types/parts/all people.yaml': `\uFEFF$defs:\r\n  person: { properties: { home: { $ref: '#/$defs/home' }, last: { $ref: ../order.json } } }\r\n  home: { $ref: ./address.json }\r\n`,
  'types/parts/address.json': json({ properties: { city: { type: 'string' } } }),
};

describe('a schema in a file', () => {
  const check = (files) =>
    filtc(['check', 'rules/my.filters.json'], { cwd: scratch({ ...FILES, ...files }) });

  test('may refer to files beside it, and they to each other', () => {
    expect(check({})).toMatchObject({ status: 0, stderr: '' });
    const slip = manifest('../types/order.json', "buyer.last.buyer.home.citi = 'x'");
    expect(check({ 'rules/my.filters.json': slip }).stderr).toContain('Did you mean `city`?');
    const part = manifest('../types/parts/all people.yaml#/$defs/person', "home.city = 'x'");
    expect(check({ 'rules/my.filters.json': part })).toMatchObject({ status: 0, stderr: '' });
    const flag = ['check', '-d', 'event', '--schema', 'types/order.json', 'buyer.home.city = 1'];
    expect(filtc(flag, { cwd: scratch(FILES) }).stderr).toContain('type-mismatch');
  });

  test.each([
    [
      { 'rules/my.filters.json': manifest('./none.json') },
      'my.filters.json:1:45: error[bad-setting]: There is no file rules/none.json',
    ],
    [
      { 'types/parts/address.json': json({ $ref: 'none.json' }) },
      'At ./address.json#, the schema refers to "none.json", which is not in it or beside it',
    ],
    [
      { 'types/parts/address.json': json({ $ref: 'http://127.0.0.1:1/a.json' }) },
      'which is not in it or beside it',
    ],
    [{ 'types/parts/address.json': '{\n"type": ]' }, 'types/parts/address.json:2:'],
  ])('with a fault is refused: %j', (files, words) => {
    expect(check(files)).toMatchObject({ status: 1, stderr: expect.stringContaining(words) });
  });

  test('is the same to `diff` wherever it lies', () => {
    const [one, other] = [scratch(FILES), scratch(FILES)].map((folder) =>
      join(folder, 'rules/my.filters.json'),
    );
    expect(filtc(['diff', one, other])).toMatchObject({ status: 0, stderr: '' });
  });

  test.each([
    ['[]', '{}'],
    ['!!timestamp 2026-01-01', '!!timestamp 2026-01-02'],
  ])('is another to `diff` if %s has become %s', (was, is) => {
    const schema = (value) => `{ type: object, properties: { k: { default: ${value} } } }`;
    const cwd = scratch({
      'was.yaml': schema(was),
      'is.yaml': schema(is),
      'old.json': manifest('was.yaml', 'k = 1'),
      'new.json': manifest('is.yaml', 'k = 1'),
    });
    expect(filtc(['diff', 'old.json', 'new.json'], { cwd }).stderr).toContain('schemas differ');
  });

  test('is watched by a bundler', async () => {
    const cwd = scratch({
      ...FILES,
      'main.js': "export { default } from './rules/my.filters.json';",
    });
    const bundle = await rollup({ input: join(cwd, 'main.js'), plugins: [plugin()] });
    expect(bundle.watchFiles).toEqual(
      expect.arrayContaining(Object.keys(FILES).map((name) => join(cwd, name))),
    );
    const { output } = await bundle.generate({});
    const { default: rules } = await import(
      `data:text/javascript,${encodeURIComponent(output[0].code)}`
    );
    expect(rules.first({ buyer: { home: { city: 'x' } } })).toBe('a');
  });

  test('is watched by `build`, as is one that is yet to come', async () => {
    const cwd = scratch(FILES);
    const watcher = spawn(
      process.execPath,
      [CLI, 'build', 'rules/my.filters.json', '-o', 'out.ts', '--watch'],
      { cwd },
    );
    onTestFinished(() => void watcher.kill());
    let log = '';
    watcher.stderr.on('data', (chunk) => (log += chunk));
    const until = (check) => vi.waitFor(check, { timeout: 20_000 });
    await until(() => expect(log).toContain('watching'));
    writeFileSync(join(cwd, 'types/parts/address.json'), json({ $ref: 'new.json' }));
    await until(() => expect(log).toContain('"new.json"'));
    writeFileSync(
      join(cwd, 'types/parts/new.json'),
      json({ properties: { city: {}, postcode: {} } }),
    );
    await until(() => expect(readFileSync(join(cwd, 'out.ts'), 'utf8')).toContain('postcode'));
  });
});

describe.each([
  [
    'manifest',
    MANIFEST_SETTINGS,
    ['examples/filters.yaml', 'examples/rules.yaml', 'examples/worker/rules.yaml'],
  ],
  ['routes', ROUTES_SETTINGS, ['examples/routes.yaml']],
])('the JSON Schema of a %s file', (name, settings, examples) => {
  const read = (path) => parse(readFileSync(join(ROOT, path), 'utf8'));
  const schema = read(`schemas/${name}.json`);
  const isValid = new Ajv({ allowUnionTypes: true }).compile(schema);

  test('has the settings and the choices that filtc has', () => {
    const { dialect, limits, layout } = schema.properties;
    expect(Object.keys(schema.properties).sort()).toEqual(
      ['$schema', 'version', ...settings].sort(),
    );
    expect([dialect.enum, Object.keys(limits.properties)]).toEqual(
      [DIALECTS, DEFAULT_LIMITS].map(Object.keys),
    );
    if (name === 'manifest') expect(layout.anyOf[0].enum).toEqual(Object.keys(LAYOUTS));
  });

  test('takes the examples, and refuses a slip as filtc does', () => {
    expect(examples.map((path) => isValid(read(path)))).toEqual(examples.map(() => true));
    for (const [more, status] of [
      [{ $schema: 'x.json' }, 0],
      [{ match: 'frist' }, 1],
      [{ mach: 'first' }, 1],
    ]) {
      const file = { ...read(examples[0]), ...more };
      const checked = filtc(['check', 'f.json'], { cwd: scratch({ 'f.json': json(file) }) });
      expect([isValid(file), checked.status]).toEqual([status === 0, status]);
    }
  });
});
