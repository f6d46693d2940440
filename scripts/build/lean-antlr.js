/**
 * A bundler keeps every method of a class, and a minifier every name of a member. antlr4ts, the only
 * CommonJS in a chunk, never computes such a name, so both can be cut down.
 */
import MagicString from 'magic-string';

/** The engine calls these without naming them. */
const IMPLICIT = ['constructor', 'toString', 'valueOf', 'toJSON', 'next', 'return'];

/** Methods that living code names, on paths that filtc's parser never takes. They throw instead. */
const NEVER_NEEDED = [
  // It gives up at the first error.
  /^DefaultErrorStrategy\.(recover|recoverInline|sync)$/,
  // The grammar has no predicate and no left recursion.
  /\.(eval|evalPrecedence)$/,
  /\.(applyPrecedenceFilter|predicateDFAState|evalSemanticContext|evaluatePredicate)$/,
  /\.(precedenceTransition|predTransition|getPredsForAmbigAlts|getPredicatePredictions)$/,
  /\.[gs]etPrecedenceStartState$/,
  // It predicts in SLL mode, without the full context.
  /\.(reportAttemptingFullContext|reportContextSensitivity|reportAmbiguity|addDFAContextState)$/,
  // Nothing calls these, but other members have their names.
  /^(ATNDeserializer\.verifyATN|BufferedTokenStream\.getTokens|IntegerList\.toCharArray)$/,
  // These serve debugging.
  /\.(toString|toStrings|toStringTree|toStringVocabulary|toLexerString)$/,
];

const REFUSAL = '{ throw new Error("The build has left out this part of antlr4ts."); }';

const BUILT_IN = new Set(
  [Object, Function, Array, String, Number, Math, Map, Set, Error, Symbol, Uint16Array, console]
    .flatMap((each) => [each, each.prototype ?? {}, Object.getPrototypeOf(each.prototype ?? {})])
    .flatMap((each) => Object.getOwnPropertyNames(each ?? {})),
);

function visit(node, enter) {
  if (Array.isArray(node)) for (const each of node) visit(each, enter);
  else if (typeof node?.type === 'string' && enter(node) !== false)
    visit(Object.values(node), enter);
}

function nodesIn(root, isWanted, isSkipped = () => false) {
  const nodes = [];
  visit(root, (node) => {
    if (isSkipped(node)) return false;
    if (isWanted(node)) nodes.push(node);
  });
  return nodes;
}

const isAntlr = ({ callee }) => callee?.name === '__commonJSMin';
const isGenerated = ({ superClass }) =>
  /^(Parser|Lexer|ParserRuleContext)(\$\d+)?$/.test(superClass?.name);
const isMethod = ({ type, computed }) => type === 'MethodDefinition' && !computed;
const classOf = (node) =>
  [node, node.init].find((each) => node.id && each?.body?.type === 'ClassBody');
const keyOf = ({ computed, property, key }) => (computed ? undefined : (property ?? key));
const nameOf = (node) => (node.type === 'Literal' ? node.value : keyOf(node)?.name);

function needlessBodies(program) {
  const classes = nodesIn(nodesIn(program, isAntlr), (node) => classOf(node) !== undefined);
  return classes.flatMap((node) =>
    classOf(node)
      .body.body.filter(isMethod)
      .filter(({ key }) => NEVER_NEEDED.some((form) => form.test(`${node.id.name}.${key.name}`)))
      .map(({ value }) => value.body),
  );
}

/** Without the `emptied` bodies. */
function unusedMethods(program, emptied) {
  const unused = new Set(
    nodesIn(
      nodesIn(program, (node) => isAntlr(node) || isGenerated(node)),
      isMethod,
    ),
  );
  const isDead = (node) => unused.has(node) || emptied.has(node);
  const names = new Set(IMPLICIT);
  for (let living = [program]; living.length > 0;) {
    for (const use of nodesIn(living, nameOf, isDead)) if (!isMethod(use)) names.add(nameOf(use));
    living = [...unused].filter((method) => names.has(method.key.name));
    for (const method of living) unused.delete(method);
  }
  return unused;
}

/** The members that antlr4ts declares and that nothing else names, each with a short name. */
function shortNames(program) {
  const antlr = nodesIn(program, isAntlr);
  const isKey = ({ type }) => type === 'Literal' || type === 'Property';
  const kept = [...nodesIn(program, nameOf, isAntlr), ...nodesIn(antlr, isKey)].map(nameOf);
  const declared = nodesIn(antlr, (node) => isMethod(node) || node.type === 'AssignmentExpression');
  const names = new Set(declared.map((node) => keyOf(node.left ?? node)?.name));
  for (const name of [undefined, 'exports', ...IMPLICIT, ...BUILT_IN, ...kept]) names.delete(name);
  return new Map([...names].map((name, index) => [name, `$${index.toString(36)}`]));
}

export const leanAntlr = {
  name: 'lean-antlr',
  renderChunk: {
    filter: { code: /\brequire_ParserATNSimulator =/ },
    handler(code) {
      const program = this.parse(code);
      const emptied = new Set(needlessBodies(program));
      const [unused, names] = [unusedMethods(program, emptied), shortNames(program)];
      const isDead = (node) => unused.has(node) || emptied.has(node);
      const result = new MagicString(code);
      for (const { start, end } of emptied) result.overwrite(start, end, REFUSAL);
      for (const { start, end } of unused) result.remove(start, end);
      const isRenamed = (node) => names.has(keyOf(node)?.name);
      for (const key of nodesIn(program, isRenamed, isDead).map(keyOf))
        result.update(key.start, key.end, names.get(key.name));
      return result.toString();
    },
  },
};
