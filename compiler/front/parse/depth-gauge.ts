import type { Token } from 'antlr4ts';
import { FilterLexer } from '../../../generated/parser/FilterLexer.js';
import { endsField, endsOperand } from './tokens.js';

/** One pair of brackets, and the operand that is being read inside it. */
interface Level {
  readonly outer: Level | undefined;
  /** The levels that are certain to lie above this one. */
  readonly base: number;
  nots: number;
  sums: number;
  /** Of the current term: its signs, products and steps, and the deepest brackets in it. */
  factors: number;
  brackets: number;
  deepestTerm: number;
  deepest: number;
}

/** Measures a filter's depth on its tokens, so that a deep one is refused before anything recurses. */
export class DepthGauge {
  private level = levelInside(undefined, 0);

  /** Takes the next token, and gives the depth reached so far. */
  advance(token: Token, previous: Token | undefined): number {
    const { level } = this;
    switch (token.type) {
      case FilterLexer.OPEN:
      case FilterLexer.SOME:
      case FilterLexer.EVERY:
        return this.open();
      case FilterLexer.OPEN_BRACKET:
        if (!endsField(previous)) break;
        // The first index is a level through its bracket; each further one is a step as well.
        if (previous?.type === FilterLexer.CLOSE_BRACKET) level.factors++;
        return this.open();
      case FilterLexer.END:
      case FilterLexer.CLOSE:
      case FilterLexer.CLOSE_BRACKET:
        if (level.outer === undefined) break;
        this.level = level.outer;
        this.level.brackets = Math.max(this.level.brackets, level.deepest + 1);
        break;
      case FilterLexer.PLUS:
      case FilterLexer.MINUS:
        if (endsOperand(previous)) {
          level.sums++;
          level.factors = level.brackets = 0;
        } else {
          level.factors++;
        }
        break;
      case FilterLexer.STAR:
      case FilterLexer.SLASH:
      case FilterLexer.PERCENT:
      case FilterLexer.DOT:
        level.factors++;
        break;
      case FilterLexer.NOT:
        if (!endsOperand(previous) && previous?.type !== FilterLexer.IS) level.nots++;
        break;
      case FilterLexer.AND:
      case FilterLexer.OR:
      case FilterLexer.COMMA:
      case FilterLexer.SET:
      case FilterLexer.REMOVE:
        level.nots = 0;
        startOperand(level);
        break;
      case FilterLexer.COMPARATOR:
      case FilterLexer.IN:
      case FilterLexer.IN_LIST:
      case FilterLexer.SATISFIES:
      case FilterLexer.LIKE:
      case FilterLexer.ESCAPE:
      case FilterLexer.BETWEEN:
        startOperand(level);
    }
    return measure(this.level);
  }

  private open(): number {
    const { base, nots, sums, factors } = this.level;
    this.level = levelInside(this.level, base + nots + sums + factors + 1);
    return this.level.base;
  }
}

function levelInside(outer: Level | undefined, base: number): Level {
  return { outer, base, nots: 0, sums: 0, factors: 0, brackets: 0, deepestTerm: 0, deepest: 0 };
}

function startOperand(level: Level): void {
  level.sums = level.factors = level.brackets = level.deepestTerm = 0;
}

function measure(level: Level): number {
  level.deepestTerm = Math.max(level.deepestTerm, level.factors + level.brackets);
  level.deepest = Math.max(level.deepest, level.nots + level.sums + level.deepestTerm);
  return level.base + level.deepest;
}
