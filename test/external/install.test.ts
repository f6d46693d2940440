import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { exec, node, ROOT, scratch, typeErrors } from '../support/scratch.js';

const PROJECT = {
  'package.json': '{ "type": "module" }',
  'filters.yaml': "layout: flat\nfilters: { red: color LIKE 'r_d' }",
  'main.ts': `import { compile, type Filter } from 'filtc';
    import { red } from './filters.mjs';
    const heavy: Filter = compile('weight > 3', { layout: 'flat' });
    export const answers: boolean[] = [heavy.test({ weight: 4 }), red.test({ color: 'red' })];`,
};

function tarball() {
  const folder = scratch();
  expect(exec('npm', ['pack', '--pack-destination', folder], { cwd: ROOT }).status).toBe(0);
  return join(folder, readdirSync(folder)[0]);
}

test.each([
  ['a tarball', tarball],
  ['a git URL', () => `git+${pathToFileURL(ROOT).href}`],
])('installed from %s, it builds and compiles, with types', { timeout: 600_000 }, (_, source) => {
  const cwd = scratch(PROJECT);
  expect(exec('npm', ['install', source()], { cwd })).toMatchObject({ status: 0 });
  expect(
    exec('npx', ['filtc', 'build', 'filters.yaml', '-o', 'filters.mjs'], { cwd }),
  ).toMatchObject({ status: 0 });
  expect(typeErrors(cwd, ['main.ts'], ['--noEmit', 'false'])).toBe('');
  expect(
    node(['-e', `import('./main.js').then(({ answers }) => console.log(answers))`], { cwd }).stdout,
  ).toBe('[ true, true ]\n');
});
