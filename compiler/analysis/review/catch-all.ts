/** A filter for the messages that no rule takes. `NOT (rule)` will not do, as it is null wherever the rule is. */
import * as runtime from '../../../runtime/index.js';
import type { Analysis } from '../../analyse.js';
import { FilterError } from '../../diagnostics/diagnostic.js';
import type { Dialect } from '../../dialects/dialect.js';
import { DIALECTS } from '../../dialects/index.js';
import { print } from '../../dialects/print.js';
import { toJsonText } from '../../front/structured/json-text.js';
import { someNode, writtenFieldsIn, type Condition, type Field } from '../../tree/expression.js';
import type { Found, Solver } from '../solver.js';
import type { Rule } from './finding.js';
import { doubtAboutGaps } from './unknown-values.js';

export interface CatchAll<Named> {
  /** With an obstacle, it takes no message that a rule does, but misses some that none does. */
  readonly filter?: string;
  readonly obstacle?: { readonly rule: Named; readonly reason: string; readonly example?: Found };
}

interface Complement {
  readonly definition: unknown;
  readonly isExact: boolean;
  /** A message that neither it nor the rule takes. */
  readonly missed?: Found;
}

export function catchAllFor<Named extends Rule>(
  rules: readonly Named[],
  solver: Solver,
): CatchAll<Named> {
  const { dialect } = solver.scope;
  const filters = rules.map(({ analysis }) => analysis);
  if (solver.find([], filters).verdict === 'none') return { filter: '1 = 0' };
  const [first] = rules;
  const doubt = doubtAboutGaps(rules);
  if (first && doubt)
    return {
      obstacle: { rule: first, reason: `what its set leaves over is unknown, as ${doubt}` },
    };
  const parts = new Set<unknown>();
  let obstacle: CatchAll<Named>['obstacle'];
  for (const rule of rules) {
    const complement = complementOf(rule.analysis, solver);
    if (!complement?.isExact)
      obstacle ??= { rule, reason: whyNot(dialect, complement), example: complement?.missed };
    if (complement === undefined) return { obstacle };
    parts.add(complement.definition);
  }
  const all = [...parts];
  const isText = all.every((part) => typeof part === 'string');
  const filter = isText ? joined(all, 'AND') : toJsonText({ all });
  const whole = readable(filter, solver);
  if (whole && obstacle) {
    // Another rule may take what one rule and its complement both miss.
    const missed = solver.find([], [...filters, whole]);
    if (missed.verdict === 'none') return { filter };
    return {
      filter,
      obstacle: { ...obstacle, example: missed.verdict === 'found' ? missed : undefined },
    };
  }
  if (whole) return { filter };
  return {
    obstacle: {
      rule: rules.at(-1) as Named,
      reason: 'with it, the filter is past the limits on size',
    },
  };
}

function whyNot({ name, rules }: Dialect, complement: Complement | undefined): string {
  if (complement?.missed === undefined)
    return `no filter in ${name} could be proved to be its opposite`;
  return runtime[rules].stopsAtFailure
    ? `it fails on some messages, and in ${name} a failure ends every filter that meets it`
    : `it is null on some messages in a way that ${name} cannot ask about`;
}

/** The first form that is proved exact, or else one that is proved to take none of the rule's messages. */
function complementOf(rule: Analysis, solver: Solver): Complement | undefined {
  let inexact: Complement | undefined;
  for (const definition of formsOf(rule, solver.scope.dialect)) {
    const complement = readable(definition, solver);
    if (complement === undefined) continue;
    if (solver.find([rule, complement], []).verdict !== 'none') continue;
    const missed = solver.find([], [rule, complement]);
    if (missed.verdict === 'none') return { definition, isExact: true };
    inexact ??= {
      definition,
      isExact: false,
      missed: missed.verdict === 'found' ? missed : undefined,
    };
  }
  return inexact;
}

function readable(definition: unknown, solver: Solver): Analysis | undefined {
  try {
    return solver.read(definition);
  } catch (error) {
    if (error instanceof FilterError) return undefined;
    throw error;
  }
}

/** The most portable first. */
function* formsOf(rule: Analysis, dialect: Dialect): Generator<unknown, void, void> {
  const { checked, plain, text } = rule;
  const whole = (its: Dialect): string => {
    const written = print(checked, its);
    // In `(gift) IS NULL`, the field would be a value, and no longer a condition that can fail.
    const asked = checked.kind === 'truth' ? `NOT (${written})` : written;
    return `NOT (${written}) OR (${asked}) IS NULL`;
  };
  if (!someNode(checked, ({ kind }) => kind === 'patternKey')) yield unless(checked, true, dialect);
  if (text !== '') return yield whole(dialect);
  yield { not: [plain] };
  const own = Object.values(DIALECTS).find(
    ({ structuredKey }) => typeof runtime.ownEntry(plain, structuredKey) === 'string',
  );
  if (own) yield { [own.structuredKey]: whole(own) };
}

/** Text that is true unless the node is `wanted`, as long as its values are of the right kinds. */
function unless(node: Condition, wanted: boolean, dialect: Dialect): string {
  if (node.kind === 'between') return unless(node.operand, wanted, dialect);
  if (node.kind === 'not' && !node.written) return unless(node.operand, !wanted, dialect);
  if ((node.kind === 'and' || node.kind === 'or') && !node.written) {
    const parts = node.operands.map((each) => unless(each, wanted, dialect));
    return joined(parts, (node.kind === 'and') === wanted ? 'OR' : 'AND');
  }
  if (node.kind === 'constant') return node.value === wanted ? '1 = 0' : '1 = 1';
  const isNeverNull = node.kind === 'isNull' || node.kind === 'exists';
  const fields = isNeverNull
    ? []
    : writtenFieldsIn(node).filter(
        ({ place, variable }) => place.fallback === undefined && !variable,
      );
  const absences = fields.map((field) => absenceOf(field, dialect));
  // Where IN has rules of its own, it can be unknown for a value that is there.
  const clause =
    node.kind === 'in' && dialect.rulesOfIn
      ? node.items
          .map((item) => `${print(node.operand, dialect)} = ${print(item, dialect)}`)
          .join(' OR ')
      : print(node, dialect);
  return [...new Set(absences), wanted ? `NOT (${clause})` : clause].join(' OR ');
}

function absenceOf(field: Field, dialect: Dialect): string {
  const name = print(field, dialect);
  return runtime[dialect.rules].hasNullValue ? `NOT EXISTS(${name})` : `${name} IS NULL`;
}

function joined(parts: readonly string[], word: 'AND' | 'OR'): string {
  const needsBrackets = parts.length > 1 && word === 'AND';
  return parts.map((part) => (needsBrackets ? `(${part})` : part)).join(` ${word} `);
}
