import { resolve } from 'node:path';
import license from 'rollup-plugin-license';
import { build, runnerImport } from 'vite';
import { plainAntlrImports, portableAntlr, quickAntlr } from './antlr.js';
import { leanAntlr } from './lean-antlr.js';
import { plainNamespaces } from './namespaces.js';

const OUTPUT = resolve('dist/playground');
const LIBRARY = 'virtual:runtime-library';

/** `filtc build` reads the runtime's sources with TypeScript, which is too large for a page. */
const runtimeLibrary = {
  name: 'runtime-library',
  resolveId: { filter: { id: new RegExp(`^${LIBRARY}$`) }, handler: (id) => `\0${id}` },
  load: {
    filter: { id: new RegExp(`^\0${LIBRARY}$`) },
    async handler() {
      const { module } = await runnerImport(resolve('compiler/tools/module/runtime-library.ts'));
      const typescript = [...module.runtimeLibrary()];
      const javascript = typescript.map(([name, declaration]) => [
        name,
        { ...declaration, text: module.withoutTypes([declaration.text]).join('\n').trimEnd() },
      ]);
      return `export const typescript = ${JSON.stringify(typescript)};
        export const javascript = ${JSON.stringify(javascript)};`;
    },
  },
};

const noticesFor = (part) =>
  license({ thirdParty: { output: `${OUTPUT}/THIRD-PARTY-NOTICES-${part}.txt` } });

/** Writes a static site that works under any path. */
export const buildPlayground = () =>
  build({
    configFile: false,
    root: 'playground',
    base: './',
    logLevel: 'warn',
    plugins: [noticesFor('page')],
    worker: {
      format: 'es',
      plugins: () => [
        ...[portableAntlr, quickAntlr, plainAntlrImports].map((each) => ({
          ...each,
          enforce: 'pre',
        })),
        plainNamespaces,
        leanAntlr,
        runtimeLibrary,
        noticesFor('worker'),
      ],
      rolldownOptions: {
        checks: { pluginTimings: false },
        // Safari runs a worker's entry again if another chunk imports from it.
        output: {
          codeSplitting: { groups: [{ name: 'compiler', test: /worker.operations\.ts$/ }] },
        },
      },
    },
    build: {
      outDir: OUTPUT,
      emptyOutDir: false,
      modulePreload: false,
      // A test holds the first load to its limit.
      chunkSizeWarningLimit: Infinity,
      rolldownOptions: { checks: { pluginTimings: false } },
    },
  });
