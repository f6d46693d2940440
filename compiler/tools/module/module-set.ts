/** All the filters of a module as one set of rules. */
import { js, list, type Code } from '../../back/emit/code.js';
import { Unit } from '../../back/emit/unit.js';
import type { Scope } from '../../front/check/scope.js';
import { NAMES } from '../../matching/rules/answers.js';
import { emitRules, TESTS } from '../../matching/rules/emit-rules.js';
import type { RuleFile } from '../manifest/rule-file.js';
import type { Language } from './helpers.js';
import type { EmittedFilter } from './module-text.js';

export interface EmittedSet {
  readonly unit: Unit;
  /** The declaration of the names, which must stand before the value. */
  readonly names: Code;
  /** The object with `names`, `match` and `first`. */
  readonly value: Code;
}

export function emitSet(
  { filters, scope }: RuleFile,
  emitted: readonly EmittedFilter[],
  language: Language,
): EmittedSet {
  const { maxWork } = scope.limits;
  const unit = new Unit({
    isTyped: language === 'typescript',
    isForReaders: true,
    prefix: '',
    maxWork,
  });
  const trees = filters.map(({ name, analysis }) => ({ name, tree: analysis.folded }));
  const hasOneLayout = filters.every(({ analysis }) => analysis.scope.layout === scope.layout);
  const { match, first } = hasOneLayout
    ? emitRules(trees, scope.layout, unit, js`RuleName`)
    : inTurn(unit);
  const tests = js`[${list(emitted.map(({ test }) => test))}]`;
  unit.constants.push(js`const ${TESTS} = ${unit.cast(tests, js`const`)};`);
  const names = js`/* @__PURE__ */ Object.freeze([${list(filters.map(({ name }) => name))}])`;
  return {
    unit,
    names: js`const ${NAMES}${unit.annotation(js`readonly RuleName[]`)} = ${names};`,
    value: js`{ names: ${NAMES}, match: ${match}, first: ${first} }`,
  };
}

/** For the rules of several services, each of which refuses the messages of the others. */
function inTurn(unit: Unit): { match: Code; first: Code } {
  const head = js`(message${unit.annotation(js`unknown`)}) =>`;
  const takes = js`(_, at) => ${TESTS}[at]?.(message)`;
  return {
    match: js`${head} ${NAMES}.filter(${takes})`,
    first: js`${head} ${NAMES}.find(${takes})`,
  };
}

/** The rules of a bus take an event as an object too, as those of SNS and Lambda take their messages. */
export function takingParsedEvents(file: RuleFile): RuleFile {
  const ofBus = file.filters.find(({ channel }) => channel?.service === 'EventBridge')?.analysis
    .scope;
  if (ofBus === undefined) return file;
  const lenient: Scope = { ...ofBus, layout: { ...ofBus.layout, scanner: 'EventScanner' } };
  const inModule = (scope: Scope): Scope => (scope.layout === ofBus.layout ? lenient : scope);
  const filters = file.filters.map((rule) => ({
    ...rule,
    analysis: { ...rule.analysis, scope: inModule(rule.analysis.scope) },
  }));
  return { ...file, scope: inModule(file.scope), filters };
}
