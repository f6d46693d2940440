import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { compile } from 'filtc';
import { expect, test } from 'vitest';
import { conformance, FILES } from '../support/conformance.js';
import { ROOT, scratch } from '../support/scratch.js';

const require = createRequire(import.meta.url);

function minifiedForBrowsers() {
  const outfile = join(scratch(), 'bundle.cjs');
  const stdin = { contents: `export { compile } from 'filtc';`, resolveDir: ROOT };
  buildSync({ stdin, outfile, bundle: true, minify: true, format: 'cjs', platform: 'browser' });
  return require(outfile);
}

/** Every filter in text, and its first half, which is nearly always a syntax error. */
const TEXTS = FILES.map(conformance).flatMap(({ dialect, valid, invalid }) =>
  [...valid, ...invalid]
    .filter(({ filter }) => typeof filter === 'string')
    .flatMap(({ filter }) => [filter, filter.slice(0, filter.length / 2)])
    .map((text) => ({ text, dialect })),
);

const readWith = (compileText) =>
  TEXTS.map(({ text, dialect }) => {
    try {
      return String(compileText(text, { dialect, backend: 'interpreter' }));
    } catch (error) {
      if (error.name !== 'FilterError') throw error;
      return error.message;
    }
  });

test('the bundles parse and report as the sources do', () => {
  const wanted = readWith(compile);
  expect(wanted.filter((each) => each.startsWith('error[syntax]')).length).toBeGreaterThan(500);
  expect(readWith(require('../../dist/compiler/index.cjs').compile)).toEqual(wanted);
  expect(readWith(minifiedForBrowsers().compile)).toEqual(wanted);
});

test('a part of antlr4ts that is left out fails when it is used', () => {
  const standIn = require('../../scripts/build/stand-ins/left-out.cjs');
  expect(() => standIn.Trees).toThrow('without the part of antlr4ts that has Trees');
});
