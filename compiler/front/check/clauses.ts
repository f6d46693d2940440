import { type Correction, replacing, replacingByWord, withAdvice } from '../../diagnostics/edit.js';
import type { Comparator } from '../../../runtime/index.js';
import * as runtime from '../../../runtime/index.js';
import { constantValue } from '../../back/interpret/evaluation.js';
import type { Problem } from '../../diagnostics/diagnostic.js';
import { spellName } from '../../dialects/dialect.js';
import { constant, type Condition, type Expression } from '../../tree/expression.js';
import { spanning, type Span } from '../../tree/span.js';
import type { Syntax } from '../../tree/syntax.js';
import { ALWAYS_NULL, ANY, BOOLEAN, STRING } from '../../tree/types.js';
import { demand, reject, type Context } from './context.js';
import {
  asTimeInEvents,
  comparisonWithSynonym,
  inWithSynonyms,
  meaningBeside,
  readBeside,
} from './counterparts.js';
import { bindListParameter, boundValue } from './parameters.js';
import * as problems from './problems.js';
import { strangeValue } from './strange-values.js';
import { areComparable, likeOperandType } from './type-rules.js';

export function checkComparison(context: Context, syntax: Syntax<'comparison'>): Condition {
  const { comparator, span } = syntax;
  const left = context.expression(syntax.left);
  const right = context.expression(syntax.right);
  if (isWrittenNull(context, syntax.left) || isWrittenNull(context, syntax.right)) {
    const correction = asNullTest(syntax, context.reporter.text);
    return reject(context, { ...problems.nullComparison(comparator, span), ...correction });
  }
  warnOfQuotedName(context, syntax.right);
  const node = comparison(context, comparator, left, right, span);
  return node.kind === 'comparison' ? comparisonWithSynonym(context.scope.dialect, node) : node;
}

function asNullTest({ comparator, left, right }: Syntax<'comparison'>, text: string): Correction {
  const test = comparator === '=' ? 'IS NULL' : 'IS NOT NULL';
  const isNull = (side: Syntax): boolean => side.kind === 'literal' && side.value === null;
  const between = text.slice(left.span.end, right.span.start).trimEnd();
  const operator = /(?:^|[\s)])(=|<>|!=)$/.exec(between)?.[1];
  if (operator === undefined) return {};
  const start = left.span.end + between.length - operator.length;
  if (isNull(right)) return replacingByWord(text, { start, end: right.span.end }, test);
  const subject = text.slice(right.span.start, right.span.end);
  return isNull(left) && right.kind === 'reference' && between.trim() === operator
    ? replacing(spanning(left.span, right.span), `${subject} ${test}`)
    : {};
}

export function checkEquality(
  context: Context,
  left: Syntax,
  right: Expression,
  span: Span,
): Condition {
  if (isWrittenNull(context, left)) return reject(context, problems.nullComparison('=', span));
  return comparison(context, '=', context.expression(left), right, span);
}

export function checkBetween(context: Context, syntax: Syntax<'between'>): Condition {
  const { rules } = context.scope.dialect;
  const { isNegated, span } = syntax;
  const operand = context.expression(syntax.operand);
  const [fromLow, toHigh] = isNegated ? (['<', '>'] as const) : (['>=', '<='] as const);
  for (const bound of [syntax.low, syntax.high]) {
    if (isWrittenNull(context, bound)) return reject(context, problems.nullComparison('=', span));
  }
  const low = comparison(context, fromLow, operand, context.expression(syntax.low), span);
  if (low.kind !== 'comparison') return low;
  const high = comparison(context, toHigh, operand, context.expression(syntax.high), span);
  const both: Condition = {
    kind: isNegated ? 'or' : 'and',
    rules,
    operands: [low, high],
    type: BOOLEAN,
    span,
  };
  return { kind: 'between', operand: both, type: BOOLEAN, span };
}

export function checkIn(context: Context, syntax: Syntax<'in'>): Condition {
  const { scope } = context;
  const { dialect } = scope;
  const subject = asTimeInEvents(dialect, context.expression(syntax.operand));
  const items = syntax.items.flatMap((written) => {
    const values =
      written.kind === 'parameter'
        ? bindListParameter(context, written)
        : [context.expression(written)];
    return values.map((value) => {
      const item = meaningBeside(scope, literalIfNeeded(context, value, 'IN'), subject);
      return mayCompare(context, '=', subject, item, item.span) ? item : constant(null, item.span);
    });
  });
  const itemType = items.reduce((type, item) => type | item.type, ALWAYS_NULL);
  const operand = readBeside(scope, dialect.rules, subject, itemType);
  const rules = dialect.rulesOfIn ?? dialect.rules;
  return inWithSynonyms(dialect, {
    kind: 'in',
    rules,
    operand,
    items,
    type: BOOLEAN,
    span: syntax.span,
  });
}

export function checkLike(context: Context, syntax: Syntax<'like'>): Condition {
  const { rules } = context.scope.dialect;
  const patternPart = (part: Syntax): Expression =>
    demand(context, literalIfNeeded(context, context.expression(part), 'LIKE'), STRING, 'LIKE');
  const operand = demand(
    context,
    context.expression(syntax.operand),
    likeOperandType(rules),
    'LIKE',
  );
  const pattern = patternPart(syntax.pattern);
  const escape = syntax.escape && patternPart(syntax.escape);
  const escapeText = escape && constantValue(escape);
  if (escape && typeof escapeText === 'string') {
    const parses = (text: string): boolean =>
      runtime.likePattern(runtime[rules], text, escapeText) !== undefined;
    if (!parses('')) return reject(context, problems.badEscape(escape.span));
    const patternText = constantValue(pattern);
    if (typeof patternText === 'string' && !parses(patternText)) {
      return reject(context, problems.danglingEscape(spanning(pattern.span, escape.span)));
    }
  }
  return { kind: 'like', rules, operand, pattern, escape, type: BOOLEAN, span: syntax.span };
}

function comparison(
  context: Context,
  comparator: Comparator,
  first: Expression,
  second: Expression,
  span: Span,
): Condition {
  const { scope } = context;
  const [left, right] = [meaningBeside(scope, first, second), meaningBeside(scope, second, first)];
  if (!mayCompare(context, comparator, left, right, span)) return constant(null, span);
  const { rules } = scope.dialect;
  return { kind: 'comparison', rules, comparator, left, right, type: BOOLEAN, span };
}

/** A real one has become a timestamp by now. */
function looksLikeTime(node: Expression): boolean {
  const text = node.kind === 'constant' && node.value;
  return typeof text === 'string' && /^\d{4}-\d\d?-\d\d?[Tt ]\d/.test(text);
}

/** False after reporting an error. */
function mayCompare(
  { scope: { dialect, schema }, reporter }: Context,
  comparator: Comparator,
  left: Expression,
  right: Expression,
  span: Span,
): boolean {
  const { rules, toleratedRules } = dialect;
  if (areComparable(rules, comparator, left.type, right.type)) {
    if (dialect.readsTimesInText && comparator !== '=' && comparator !== '<>')
      for (const side of [left, right].filter(looksLikeTime)) reporter.warn(problems.noTime(side));
    const isEquality = comparator === '=' || comparator === '<>';
    const strange = (field: Expression, value: Expression): Problem | undefined =>
      schema &&
      strangeValue(schema, field, value, (meant) =>
        replacing(
          value.span,
          problems.isStringAt(reporter.text, value.span) ? dialect.spellValue(meant) : undefined,
        ),
      );
    const problem = isEquality && (strange(left, right) ?? strange(right, left));
    if (problem) reporter.error(problem);
    return !problem;
  }
  const clash = areComparable(rules, '=', left.type, right.type)
    ? problems.unordered(comparator, (left.type === ANY ? right : left).type, dialect, span)
    : problems.incomparable(left, right, span);
  const [ofLeft, ofRight] = [left, right].map((side) =>
    problems.dateAdvice(dialect, side, reporter.text),
  );
  const problem = withAdvice(clash, ofLeft ?? ofRight);
  const isTolerated =
    toleratedRules !== undefined &&
    areComparable(toleratedRules, comparator, left.type, right.type);
  if (isTolerated) reporter.warn(problems.alwaysFails(problem));
  else reporter.error(problem);
  return isTolerated;
}

function isWrittenNull(context: Context, syntax: Syntax): boolean {
  if (runtime[context.scope.dialect.rules].hasNullValue) return false;
  if (syntax.kind === 'parameter') return boundValue(context, syntax) === null;
  return syntax.kind === 'literal' && syntax.value === null;
}

function literalIfNeeded(context: Context, operand: Expression, user: string): Expression {
  const { dialect } = context.scope;
  const isLiteral =
    operand.kind === 'constant' && (typeof operand.value === 'string' || operand.value === null);
  if (isLiteral || !dialect.needsLiteralOperands) return operand;
  return reject(context, problems.needsStringLiteral(user, dialect, operand.span));
}

/** `color = "red"`, where double quotes make a name that needed none. */
export function warnOfQuotedName({ scope, reporter }: Context, syntax: Syntax): void {
  const { dialect, schema } = scope;
  if (dialect.doubleQuotes !== 'name' || syntax.kind !== 'reference') return;
  const { head } = syntax;
  if (schema?.entries.has(head.text)) return;
  if (reporter.text[head.span.start] === '"' && spellName(dialect, head.text) === head.text) {
    reporter.warn(problems.quotedNameAsValue(head));
  }
}
