import { fileURLToPath } from 'node:url';

/** antlr4ts imports two of Node's modules, which a browser lacks. */
const NODE_MODULES = ['assert', 'util'];

/**
 * antlr4ts is CommonJS, so a bundler keeps every module that it requires. Parsing reaches none of
 * these, whatever the grammar, and what only they require goes with them.
 */
const UNUSED_MODULES = [
  // Parser.compileParseTreePattern, which brings XPath and a parser that interprets.
  'ParseTreePatternMatcher',
  // Parser.setProfile and Parser.parseInfo.
  'ProfilingATNSimulator',
  'ParseInfo',
  // Trees and automata as text, for debugging.
  'Trees',
  'DFASerializer',
  'LexerDFASerializer',
];

/** The imports that have a stand-in, if antlr4ts makes them. */
export const REPLACED = new RegExp(
  `^(${NODE_MODULES.join('|')})$|^\\..*/(${UNUSED_MODULES.join('|')})$`,
);

/** Takes an import that `REPLACED` matches. */
export function standInFor(id, importer) {
  if (!importer?.includes('antlr4ts')) return undefined;
  const name = NODE_MODULES.includes(id) ? id : 'left-out';
  return fileURLToPath(new URL(`stand-ins/${name}.cjs`, import.meta.url));
}

export const portableAntlr = {
  name: 'portable-antlr',
  resolveId: { filter: { id: REPLACED }, handler: standInFor },
};
