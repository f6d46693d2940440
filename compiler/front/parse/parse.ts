import { ANTLRInputStream, BailErrorStrategy, CommonTokenStream, type Token } from 'antlr4ts';
import { ListTokenSource } from 'antlr4ts/ListTokenSource.js';
import type { RecognitionException } from 'antlr4ts/RecognitionException.js';
import { PredictionMode } from 'antlr4ts/atn/PredictionMode.js';
import { ParseCancellationException } from 'antlr4ts/misc/ParseCancellationException.js';
import { FilterLexer } from '../../../generated/parser/FilterLexer.js';
import { type DisjunctionContext, FilterParser } from '../../../generated/parser/FilterParser.js';
import { type Limits, tooLong } from '../../diagnostics/limits.js';
import type { Reporter } from '../../diagnostics/reporter.js';
import type { Dialect } from '../../dialects/dialect.js';
import type { Syntax } from '../../tree/syntax.js';
import { withForeignSyntax } from './foreign-syntax.js';
import { unexpectedToken } from './grammar-problems.js';
import { SyntaxBuilder } from './syntax-builder.js';
import { tokenize } from './tokenize.js';

// One parser serves all, as making one costs a tenth of a parse, and a parse calls no foreign code.
const parser = new FilterParser(new CommonTokenStream(new FilterLexer(new ANTLRInputStream(''))));
parser.removeErrorListeners();
parser.buildParseTree = false;
parser.errorHandler = new BailErrorStrategy();
parser.interpreter.setPredictionMode(PredictionMode.SLL);

export type Parse = typeof parse;

/** The syntax tree of the reporter's text, which lies `depth` deep already. ANTLR's types go no further than this folder. */
export function parse(reporter: Reporter, dialect: Dialect, limits: Limits, depth = 0): Syntax {
  const { length } = reporter.text;
  if (length > limits.maxLength) {
    throw reporter.fatal(tooLong(length, limits, { start: limits.maxLength, end: length }));
  }
  const tokens = tokenize(reporter, dialect, limits, depth);
  const condition = parseTokens(tokens);
  if (typeof condition === 'number') {
    const problem = unexpectedToken(tokens, condition, dialect);
    throw reporter.fatal(withForeignSyntax(problem, reporter.text, dialect));
  }
  if (condition) return new SyntaxBuilder(reporter, dialect).disjunction(condition);
  const span = { start: 0, end: length };
  if (dialect.blankMatchesAll) return { kind: 'literal', value: true, span };
  throw reporter.fatal({
    code: 'empty-filter',
    message: 'The filter is empty.',
    span,
    hint: 'Write `TRUE` to match every message.',
  });
}

/** Undefined for a blank text, and a number for the position of the first token that does not fit. */
export function parseTokens(tokens: Token[]): DisjunctionContext | undefined | number {
  parser.inputStream = new CommonTokenStream(new ListTokenSource(tokens));
  try {
    return parser.filter()._condition;
  } catch (error) {
    if (!(error instanceof ParseCancellationException)) throw error;
    const found = (error.cause as RecognitionException).getOffendingToken() ?? parser.currentToken;
    return found.tokenIndex;
  }
}
