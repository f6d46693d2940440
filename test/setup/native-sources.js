/**
 * Has Node load the product itself. Vitest would transform it again for each test file, and turn each
 * use of an import into a getter's call, which makes the product several times slower.
 */
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { REPLACED, standInFor } from '../../scripts/build/antlr.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const TEST_FOLDERS = ['test', 'examples'].map((name) => join(ROOT, name));
const ENTRY_POINTS = new Map([
  ['filtc', 'compiler/exports/index.ts'],
  ['filtc/analysis', 'compiler/exports/analysis.ts'],
  ['filtc/broker', 'broker/index.ts'],
  ['filtc/plugin', 'compiler/tools/plugin/index.ts'],
]);

/** The product's file that a test means by this import, if any. */
function sourceOf(specifier, importer) {
  if (ENTRY_POINTS.has(specifier)) return join(ROOT, ENTRY_POINTS.get(specifier));
  if (!/^\.\.\/.*\.js$/.test(specifier)) return undefined;
  const path = resolve(dirname(importer), specifier.replace(/js$/, 'ts'));
  const isOfTests = TEST_FOLDERS.some((folder) => !relative(folder, path).startsWith('..'));
  return !isOfTests && existsSync(path) ? path : undefined;
}

function importedSources() {
  const tests = TEST_FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  ).filter((path) => path.endsWith('.ts'));
  const sources = tests.flatMap((path) =>
    Array.from(readFileSync(path, 'utf8').matchAll(/(?:from |import[ (])'(.+?)'/g), ([, name]) =>
      sourceOf(name, path),
    ),
  );
  return [...new Set(sources.filter(Boolean))];
}

const bundling = {
  name: 'filtc-sources',
  setup(bundler) {
    // The tests get as much of antlr4ts as the package has.
    bundler.onResolve({ filter: REPLACED }, ({ path, importer }) => {
      const standIn = standInFor(path, importer);
      return standIn ? { path: standIn } : undefined;
    });
    // ANTLR's runtime is over a hundred files, which take longer to load than all the rest.
    bundler.onResolve({ filter: /^[@\w]/ }, ({ path, kind }) =>
      kind === 'entry-point' || path.startsWith('antlr4ts') ? undefined : { external: true },
    );
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      loader: 'ts',
      contents: readFileSync(path, 'utf8').replaceAll(
        'import.meta.url',
        JSON.stringify(pathToFileURL(path)),
      ),
    }));
  },
};

/** Split into chunks, so that internals and entry points share each class and each module's state. */
async function bundleInto(folder) {
  await build({
    entryPoints: importedSources(),
    outbase: ROOT,
    outdir: folder,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'es2022',
    sourcemap: true,
    sourcesContent: false,
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    plugins: [bundling],
  });
}

/** A plugin that leads the tests' imports of the product to a bundle of its sources, made for this run. */
export function nativeSources() {
  const folder = mkdtempSync(join(tmpdir(), 'filtc-test-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  let bundled;
  return {
    name: 'filtc-native-sources',
    enforce: 'pre',
    watchChange: () => void (bundled = bundleInto(folder).catch(() => {})),
    async resolveId(specifier, importer) {
      const source = importer && sourceOf(specifier, importer);
      if (!source) return undefined;
      await (bundled ??= bundleInto(folder));
      return join(folder, relative(ROOT, source).replace(/ts$/, 'mjs'));
    },
  };
}
