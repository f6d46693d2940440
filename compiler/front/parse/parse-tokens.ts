import { ANTLRInputStream } from 'antlr4ts/ANTLRInputStream.js';
import { BailErrorStrategy } from 'antlr4ts/BailErrorStrategy.js';
import { CommonTokenStream } from 'antlr4ts/CommonTokenStream.js';
import type { Token } from 'antlr4ts/Token.js';
import { ListTokenSource } from 'antlr4ts/ListTokenSource.js';
import type { RecognitionException } from 'antlr4ts/RecognitionException.js';
import { PredictionMode } from 'antlr4ts/atn/PredictionMode.js';
import { ParseCancellationException } from 'antlr4ts/misc/ParseCancellationException.js';
import { FilterLexer } from '../../../generated/parser/FilterLexer.js';
import {
  type DisjunctionContext,
  FilterParser,
  type StatementContext,
} from '../../../generated/parser/FilterParser.js';

// One parser serves all, as making one costs a tenth of a parse, and a parse calls no foreign code.
const parser = new FilterParser(new CommonTokenStream(new FilterLexer(new ANTLRInputStream(''))));
parser.removeErrorListeners();
parser.buildParseTree = false;
// We word the errors ourselves, so ANTLR need not.
parser.errorHandler = Object.assign(new BailErrorStrategy(), { reportError: (): void => {} });
parser.interpreter.setPredictionMode(PredictionMode.SLL);

/** Undefined for a blank text, and a number for the position of the first token that does not fit. */
export function parseTokens(tokens: Token[]): DisjunctionContext | undefined | number {
  return parseBy(tokens, () => parser.filter()._condition);
}

/** A number for the position of the first token that does not fit. */
export function parseActionTokens(tokens: Token[]): StatementContext[] | number {
  return parseBy(tokens, () => parser.action()._statements);
}

function parseBy<Result>(tokens: Token[], rule: () => Result): Result | number {
  parser.inputStream = new CommonTokenStream(new ListTokenSource(tokens));
  try {
    return rule();
  } catch (error) {
    if (!(error instanceof ParseCancellationException)) throw error;
    const found = (error.cause as RecognitionException).getOffendingToken() ?? parser.currentToken;
    return found.tokenIndex;
  }
}
