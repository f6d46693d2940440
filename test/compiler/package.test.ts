import { expect, test } from 'vitest';
import { node, ROOT } from '../support/scratch.js';

const runModule = (source, ...flags) =>
  node([...flags, '--input-type=module', '-e', source], { cwd: ROOT });

test('compile falls back to the interpreter where code generation is banned', () => {
  const source = `import { compile } from 'filtc';
    const filter = compile('x > 1', { layout: 'flat' });
    console.log(filter.test({ x: 2 }), filter.evaluate({}));
    compile('x', { backend: 'jit' });`;
  const { stdout, stderr } = runModule(source, '--disallow-code-generation-from-strings');
  expect([stdout, stderr]).toEqual(['true null\n', expect.stringContaining('EvalError')]);
});

test('importing filtc loads no heavy dependency', () => {
  const source = `import 'filtc'; import { createRequire } from 'node:module';
    console.log(Object.keys(createRequire(process.cwd() + '/').cache).join('\\n'));`;
  const packages = new Set(runModule(source).stdout.match(/(?<=node_modules.)[^/\\]+/g));
  expect([...packages].sort()).toEqual(['antlr4ts', 'fastest-levenshtein']);
});
