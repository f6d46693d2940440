import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli/main.js');

const folders = [];
afterAll(() =>
  folders.splice(0).forEach((folder) => rmSync(folder, { recursive: true, force: true })),
);

/** A new folder outside the checkout, with these files in it. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'filtc-test-'));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function exec(command, args, options = {}) {
  const { status, stdout, stderr } = spawnSync(command, args, {
    encoding: 'utf8',
    maxBuffer: 1e8,
    ...options,
  });
  return { status, stdout, stderr };
}

export const node = (args, options) => exec(process.execPath, args, options);
export const filtc = (args, options) => node([CLI, ...args], options);

/** What `tsc --strict` prints for the files, with the strictest flags that people add. */
export function typeErrors(cwd, files, flags = []) {
  const strictest = [
    'strict',
    'noUnusedLocals',
    'noUnusedParameters',
    'noUncheckedIndexedAccess',
    'noImplicitReturns',
    'exactOptionalPropertyTypes',
    'noPropertyAccessFromIndexSignature',
    'erasableSyntaxOnly',
    'noEmit',
  ];
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const target = ['--target', 'es2022', '--lib', 'es2022', '--module', 'nodenext'];
  const { status, stdout } = node(
    [tsc, ...strictest.map((flag) => `--${flag}`), ...target, ...flags, ...files],
    { cwd },
  );
  return status === 0 ? '' : stdout || `tsc exited with ${status}`;
}
