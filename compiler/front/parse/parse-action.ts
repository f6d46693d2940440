/** The statements of a Service Bus rule's action. */
import { Token } from 'antlr4ts/Token.js';
import { FilterLexer } from '../../../generated/parser/FilterLexer.js';
import type { Problem } from '../../diagnostics/diagnostic.js';
import { type Advice, replacing } from '../../diagnostics/edit.js';
import { type Limits, tooDeep } from '../../diagnostics/limits.js';
import { suggested } from '../../diagnostics/nearest.js';
import { quote } from '../../diagnostics/quote.js';
import type { Reporter } from '../../diagnostics/reporter.js';
import { MOST_DIAGNOSTICS } from '../../diagnostics/warnings.js';
import { azure } from '../../dialects/azure.js';
import { ACTION_FORM } from '../../dialects/azure-refusals.js';
import type { StatementSyntax } from '../../tree/action.js';
import { DepthGauge } from './depth-gauge.js';
import { draftOf } from './draft-tokens.js';
import { innermostOpen } from './grammar-problems.js';
import { parseActionTokens } from './parse-tokens.js';
import { SyntaxBuilder } from './syntax-builder.js';
import { syntaxError } from './token-problems.js';
import { endsOperand, isKeyword, spanOf, textOf } from './tokens.js';

const OWN_TOKENS = new Map([
  ['SET', FilterLexer.SET],
  ['REMOVE', FilterLexer.REMOVE],
  [';', FilterLexer.SEMICOLON],
]);

const isVerb = ({ type }: Token): boolean =>
  type === FilterLexer.SET || type === FilterLexer.REMOVE;

/** Throws a FilterError with each token that is wrong, and the first misplaced one of each statement. */
export function parseAction(reporter: Reporter, limits: Limits): StatementSyntax[] {
  const gauge = new DepthGauge();
  const { tokens, problems } = draftOf(reporter.text, azure, (token, previous) => {
    const type = OWN_TOKENS.get(textOf(token).toUpperCase());
    if (type && previous?.type !== FilterLexer.DOT) token.type = type;
    if (gauge.advance(token, previous) > limits.maxDepth)
      throw reporter.fatal(tooDeep(limits, spanOf(token)));
  });
  const misplaced = new Map<Token, Problem>();
  let rest = [...tokens];
  let parsed = parseActionTokens(rest);
  while (typeof parsed === 'number' && misplaced.size < MOST_DIAGNOSTICS) {
    const stop = parsed;
    misplaced.set(rest[stop] as Token, unexpected(rest[stop] as Token, rest.slice(0, stop)));
    const next = rest.findIndex((token, at) => at > stop && isVerb(token));
    if (next < 0) break;
    parsed = parseActionTokens((rest = rest.slice(next)));
  }
  let hasAssigned = false;
  for (const token of tokens) {
    const isEnd = token.type === FilterLexer.SEMICOLON;
    const assigns: boolean = token.type === FilterLexer.COMPARATOR && !hasAssigned;
    hasAssigned = !isEnd && !isVerb(token) && (hasAssigned || assigns);
    const problem =
      isEnd || assigns
        ? (misplaced.get(token) ?? (assigns && notEquals(token)))
        : (problems.get(token) ?? misplaced.get(token));
    if (problem) reporter.error(problem);
  }
  reporter.throwErrors();
  const builder = new SyntaxBuilder(reporter, azure);
  return typeof parsed === 'number' ? [] : parsed.map((rule) => builder.statement(rule));
}

function expected(what: string, found: Token, hint: string | Advice): Problem {
  const met = found.type === Token.EOF ? 'the action ends' : `found ${quote(textOf(found))}`;
  return syntaxError(`Expected ${what}, but ${met}.`, spanOf(found), hint);
}

function notEquals(token: Token): Problem | undefined {
  return textOf(token) !== '='
    ? expected('`=`', token, 'Write `=`. An action assigns, and cannot compare.')
    : undefined;
}

function unexpected(found: Token, before: readonly Token[]): Problem {
  const start = before.findLastIndex(isVerb);
  const previous = before.at(-1);
  const hasEquals = before.slice(start).some(({ type }) => type === FilterLexer.COMPARATOR);
  const quoting = `${ACTION_FORM} Quote an odd or reserved name: [my-name].`;
  if (previous && previous.type !== FilterLexer.SEMICOLON) {
    if (!endsOperand(previous)) return expected(hasEquals ? 'a value' : 'a name', found, quoting);
    if (!hasEquals && before[start]?.type === FilterLexer.SET)
      return expected('`=`', found, quoting);
    if (hasEquals && (found.type === FilterLexer.COMPARATOR || isKeyword(found)))
      return expected('`;`', found, `${ACTION_FORM} A value is no condition.`);
    if (innermostOpen(before) !== undefined) return expected('`)`', found, ACTION_FORM);
  }
  return expected(
    'SET or REMOVE',
    found,
    suggested(textOf(found), ['SET', 'REMOVE'], ACTION_FORM, (verb) =>
      replacing(spanOf(found), verb),
    ),
  );
}
