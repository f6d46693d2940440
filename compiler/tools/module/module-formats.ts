import { type Code, join, js, list } from '../../back/emit/code.js';

/** What differs between the kinds of module that a manifest can become. */
export interface ModuleFormat {
  /** The extension of its declarations. Undefined for TypeScript, which holds its own. */
  readonly declarations?: string;
  readonly preamble: readonly Code[];
  /** Under an alias, so that a filter named `Set` or `compare` hides nothing. */
  exportAs(local: Code, name: Code): Code;
  importFrom(specifier: string, names: readonly (readonly [name: Code, local: Code])[]): Code;
}

export const TYPESCRIPT: ModuleFormat = {
  preamble: [],
  exportAs: (local, name) => js`export { ${local} as ${name} };`,
  importFrom: (specifier, names) =>
    js`import { ${list(names.map(([name, local]) => js`${name} as ${local}`))} } from ${specifier};`,
};

const COMMONJS: ModuleFormat = {
  declarations: '.d.cts',
  preamble: [js`"use strict";\nObject.defineProperty(exports, "__esModule", { value: true });`],
  exportAs: (local, name) => js`exports.${name} = ${local};`,
  // Read at each call, as the module of vendor functions may itself be waiting for this one.
  importFrom: (specifier, names) =>
    join(
      [
        js`const vendorModule = require(${specifier});`,
        ...names.map(
          ([name, local]) => js`const ${local} = (...args) => vendorModule.${name}(...args);`,
        ),
      ],
      js`\n`,
    ),
};

const FORMATS = new Map([
  ['.ts', TYPESCRIPT],
  ['.mjs', { ...TYPESCRIPT, declarations: '.d.mts' }],
  ['.cjs', COMMONJS],
]);

function extensionOf(path: string): string {
  return /(?<=[^/\\])\.\w+$/.exec(path)?.[0] ?? '';
}

export function isModulePath(path: string): boolean {
  return FORMATS.has(extensionOf(path)) && !path.endsWith('.d.ts');
}

export function formatOf(path: string): ModuleFormat {
  return FORMATS.get(extensionOf(path)) ?? TYPESCRIPT;
}
