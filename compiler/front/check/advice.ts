/** The search for mistakes that compile. It runs only if somebody reads the warnings. */
import { constantValue } from '../../back/interpret/evaluation.js';
import type { Problem } from '../../diagnostics/diagnostic.js';
import { replacing } from '../../diagnostics/edit.js';
import { quote } from '../../diagnostics/quote.js';
import { negated } from '../../dialects/foreign-operators.js';
import { spellText } from '../../dialects/literals.js';
import { print } from '../../dialects/print.js';
import {
  childrenOf,
  type Comparison,
  type Expression,
  type Like,
  someNode,
} from '../../tree/expression.js';
import { DATE_TEXT, STRING, TIMESTAMP } from '../../tree/types.js';
import { bareValues } from './bare-values.js';
import { lookalike } from './lookalikes.js';
import { isStringAt } from './problems.js';
import type { Scope } from './scope.js';
import { areComparable } from './type-rules.js';
import { patternInSql } from './wildcards.js';

export function* adviceOn(tree: Expression, text: string, scope: Scope): Iterable<Problem> {
  // BETWEEN holds its operand twice.
  const seen = new Set<Expression>();
  const pending = [tree];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const node = next.written ?? next;
    if (seen.has(node)) continue;
    seen.add(node);
    const problem = mistakeIn(node, text, scope);
    if (problem) yield problem;
    for (const child of childrenOf(node).toReversed()) pending.push(child);
  }
  if (scope.dialect.doubtsBareValues) yield* bareValues([...seen], text, scope);
}

function mistakeIn(node: Expression, text: string, scope: Scope): Problem | undefined {
  switch (node.kind) {
    case 'field':
      return lookalike(node, text, scope);
    case 'like':
      return foreignWildcard(node, text);
    case 'comparison':
      return timeAsText(node, scope);
    default:
      return undefined;
  }
}

function foreignWildcard({ operand, pattern, escape }: Like, text: string): Problem | undefined {
  // Whoever names an escape knows what LIKE's wildcards are, and a parameter's `*` may be data.
  if (escape || someNode(pattern, ({ span }) => text[span.start] === '@')) return undefined;
  const written = pattern.type & STRING ? constantValue(pattern) : undefined;
  const meant = typeof written === 'string' ? patternInSql(written) : undefined;
  if (meant === undefined) return undefined;
  // A NOT before the whole clause stays where it is.
  const isNegated = /NOT\s+LIKE/i.test(text.slice(operand.span.end, pattern.span.start));
  return {
    code: 'suspicious-pattern',
    message: `LIKE takes ${quote(meant.wildcard)} literally. Its wildcards are % for any run, and _ for one character.`,
    span: pattern.span,
    hint: `Write ${quote(`${negated('LIKE', isNegated)} ${spellText(meant.pattern)}`)}. If the text is meant as it is, use \`${isNegated ? '<>' : '='}\`, or add an ESCAPE.`,
    ...replacing(
      pattern.span,
      isStringAt(text, pattern.span) ? spellText(meant.pattern) : undefined,
    ),
  };
}

/** As text, `10:00+02:00` comes after `09:00Z`. Dates without a time of day sort rightly. */
function timeAsText(node: Comparison, { dialect }: Scope): Problem | undefined {
  const { rules, comparator, left, right, span } = node;
  const [field, time] = left.kind === 'constant' ? [right, left] : [left, right];
  if (comparator === '=' || comparator === '<>' || time.kind !== 'constant') return undefined;
  if (time.type !== DATE_TEXT || !(time.value as string).includes('T')) return undefined;
  if (field.kind !== 'field' || field.place.section !== 'application_properties') return undefined;
  const mayBeEither = field.type & STRING && field.type & TIMESTAMP;
  if (!mayBeEither || !areComparable(rules, comparator, STRING, STRING)) return undefined;
  const name = print(field, dialect);
  return {
    code: 'suspicious-operation',
    message: `If ${quote(name)} is a string, this compares text and not time, which goes wrong across zones and precisions.`,
    span,
    hint: `If it is a string, write ${quote(`DATE(${name})`)}. If it is a timestamp, write ${quote(`DATE(${print(time, dialect)})`)}, or declare its type in a schema.`,
  };
}
