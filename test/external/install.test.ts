import { pathToFileURL } from 'node:url';
import { test } from 'vitest';
import {
  BUILDING_PROJECT,
  expectToBuildAndCompile,
  install,
  INSTALL_TIMEOUT,
} from '../support/install.js';
import { expectPlaygroundToRun } from '../support/playground.js';
import { ROOT } from '../support/scratch.js';

test(
  'installed from a git URL, it builds and compiles, with types, and serves the playground',
  { timeout: INSTALL_TIMEOUT },
  async () => {
    const files = { ...BUILDING_PROJECT, 'package.json': '{}' };
    const cwd = install(`git+${pathToFileURL(ROOT).href}`, files);
    expectToBuildAndCompile(cwd);
    await expectPlaygroundToRun(cwd);
  },
);
