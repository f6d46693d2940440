import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const require = createRequire(import.meta.url);

const STAND_INS = {
  assert: 'assert.cjs',
  util: 'util.cjs',
  // The parser loads these on demand, and filtc never asks. The first brings all of XPath.
  './tree/pattern/ParseTreePatternMatcher': 'unused.cjs',
  './atn/ProfilingATNSimulator': 'unused.cjs',
  // Only its index asks for these.
  './DiagnosticErrorListener': 'empty.cjs',
  './CharStreams': 'empty.cjs',
  './CodePointBuffer': 'empty.cjs',
  './CodePointCharStream': 'empty.cjs',
  './Dependents': 'empty.cjs',
  './InterpreterRuleContext': 'empty.cjs',
  './LexerInterpreter': 'empty.cjs',
  './ParserInterpreter': 'empty.cjs',
  './RuleContextWithAltNum': 'empty.cjs',
  './RuleDependency': 'empty.cjs',
  './RuleVersion': 'empty.cjs',
  './TokenStreamRewriter': 'empty.cjs',
  // These serve debugging and profiling.
  './DFASerializer': 'empty.cjs',
  './LexerDFASerializer': 'empty.cjs',
  './atn/ParseInfo': 'empty.cjs',
  // The lexer's only commands are `skip` and `popMode`. Another would fail as its tables are read.
  './LexerChannelAction': 'empty.cjs',
  './LexerCustomAction': 'empty.cjs',
  './LexerModeAction': 'empty.cjs',
  './LexerMoreAction': 'empty.cjs',
  './LexerPushModeAction': 'empty.cjs',
  './LexerTypeAction': 'empty.cjs',
};

/** Frees antlr4ts of Node's modules and of its dead weight. */
export const portableAntlr = {
  name: 'portable-antlr',
  resolveId: {
    filter: { id: new RegExp(`^(${Object.keys(STAND_INS).join('|')})$`) },
    handler: (id, importer) =>
      importer?.includes('antlr4ts')
        ? fileURLToPath(new URL(`stand-ins/${STAND_INS[id]}`, import.meta.url))
        : undefined,
  },
};

const DECORATION = /^ *__decorate\(\[$[^]*?^ *\], .*\);$/gm;
const DECORATOR_HELPERS = /^var __(decorate|param) = [^]*?^};$/gm;
const FLAG_THAT_IS_OFF =
  /(\b\w+ATNSimulator\.\w*debug|this\.deserializationOptions\.isGenerateRuleBypassTransitions|this\.(enable_global_context_dfa|force_global_context|reportAmbiguities))\b(?! = )/g;
const ERROR_REPORT = /(?<=^ {4}reportError\(recognizer, e\) \{$)[^]*?(?=^ {4}\}$)/m;
const MODULE_MARK = /^Object\.defineProperty\(exports, "__esModule".*$/m;
const EXPORTS_IN_ADVANCE = /^(exports\.\w+ = )+void 0;$/m;
const UNUSED_CHECK = /^ *this\.verifyATN\(atn\);$/gm;
const INNER_MESSAGE = /(?<=throw new \w*Error\()(["`]).*\1(?=\);$)/gm;
const BIT_COUNTS = /(?<=^const POP_CNT = .*\n)for [^]*?^}$/m;

/** Spares antlr4ts needless work as it loads. The patterns fit the one version that we pin. */
export const quickAntlr = {
  name: 'quick-antlr',
  transform: {
    filter: { id: /node_modules[/\\]antlr4ts[/\\].*\.js$/ },
    handler(source) {
      const code = source
        .replaceAll('\r\n', '\n')
        // Its decorators, such as @NotNull, do nothing.
        .replace(DECORATION, '')
        .replace(FLAG_THAT_IS_OFF, 'false')
        // It would word a message for listeners, and filtc has none.
        .replace(ERROR_REPORT, '')
        .replace(MODULE_MARK, '')
        .replace(EXPORTS_IN_ADVANCE, '')
        // The tables that it would verify are the generator's own.
        .replace(UNUSED_CHECK, '')
        // Only a fault in filtc could cause these, and the stack says where.
        .replace(INNER_MESSAGE, '"A check in antlr4ts failed."')
        // The same table, in an eighth of the steps.
        .replace(
          BIT_COUNTS,
          'for (let i = 1; i < 65536; i++) POP_CNT[i] = POP_CNT[i >> 1] + (i & 1);',
        );
      return code.includes('__decorate(') ? code : code.replace(DECORATOR_HELPERS, '');
    },
  },
};

const FACADE = '\0facade:';

/** Gives each import from antlr4ts a variable. Otherwise every use would call a getter. */
export const plainAntlrImports = {
  name: 'plain-antlr-imports',
  resolveId: {
    filter: { id: /^antlr4ts(\/|$)/ },
    handler: (id) => `${FACADE}${id}.mjs`,
  },
  load: {
    filter: { id: new RegExp(`^${FACADE}`) },
    handler(id) {
      // Its modules form cycles, which only its index is sure to enter in a working order.
      require('antlr4ts');
      const path = require.resolve(id.slice(FACADE.length, -'.mjs'.length));
      const names = Object.keys(require(path));
      return `export const { ${names.join(', ')} } = require(${JSON.stringify(path)});`;
    },
  },
};
