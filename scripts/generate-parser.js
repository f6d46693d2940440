// Rewrites generated/parser from the grammar. Needs Java.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const GRAMMARS = ['FilterLexer', 'FilterParser'];
const scratch = mkdtempSync(join(tmpdir(), 'filtc-antlr-'));
try {
  const sources = GRAMMARS.map((name) => `grammar/${name}.g4`);
  const flags = ['-no-listener', '-Werror', '-Xexact-output-dir', '-o', scratch];
  execFileSync('antlr4ts', [...flags, ...sources], { stdio: 'inherit' });
  mkdirSync('generated/parser', { recursive: true });
  for (const name of GRAMMARS) {
    const source = readFileSync(join(scratch, `${name}.ts`), 'utf8');
    // antlr4ts writes imports without the extension that ES modules need.
    const loadable = source.replace(/(from "antlr4ts\/[^"]+)"/g, '$1.js"').replaceAll('\r\n', '\n');
    writeFileSync(`generated/parser/${name}.ts`, loadable);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
