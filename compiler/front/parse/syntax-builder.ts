import type { ParserRuleContext, Token } from 'antlr4ts';
import { FilterLexer } from '../../../generated/parser/FilterLexer.js';
import type {
  CallContext,
  ConjunctionContext,
  DisjunctionContext,
  NameContext,
  NegationContext,
  PredicateContext,
  PrimaryContext,
  ProductContext,
  ReferenceContext,
  SignedContext,
  StatementContext,
  SumContext,
} from '../../../generated/parser/FilterParser.js';
import type { ArithmeticOperator, Comparator, Sign, Value } from '../../../runtime/index.js';
import { quote } from '../../diagnostics/quote.js';
import type { Reporter } from '../../diagnostics/reporter.js';
import { BadLiteral, type Dialect } from '../../dialects/dialect.js';
import type { StatementSyntax } from '../../tree/action.js';
import type { Span } from '../../tree/span.js';
import type { Name, Syntax } from '../../tree/syntax.js';
import { brokenName, syntaxError } from './token-problems.js';
import { spanOf, textOf, unquote, unquoteName } from './tokens.js';

const KEYWORD_VALUES = new Map<number, Value>([
  [FilterLexer.TRUE, true],
  [FilterLexer.FALSE, false],
  [FilterLexer.NULL, null],
  [FilterLexer.INF, Infinity],
  [FilterLexer.NAN, NaN],
]);

/**
 * Turns ANTLR's parse tree into ours: one method for each rule of the grammar. Those that every level
 * of nesting passes through use loops, as `map` would take two more stack frames each.
 */
export class SyntaxBuilder {
  constructor(
    private readonly reporter: Reporter,
    private readonly dialect: Dialect,
  ) {}

  statement(rule: StatementContext): StatementSyntax {
    return {
      target: this.reference(rule._target),
      value: optional(rule._value) && this.sum(rule._value),
    };
  }

  disjunction(rule: DisjunctionContext): Syntax {
    const operands: Syntax[] = [];
    for (const operand of rule._operands) operands.push(this.conjunction(operand));
    return junction('or', operands, rule);
  }

  private conjunction(rule: ConjunctionContext): Syntax {
    const operands: Syntax[] = [];
    for (const operand of rule._operands) operands.push(this.negation(operand));
    return junction('and', operands, rule);
  }

  private negation(rule: NegationContext): Syntax {
    return rule._nots.reduceRight<Syntax>(
      (operand, not) => ({ kind: 'not', operand, span: spanOf(not, rule.stop) }),
      this.predicate(rule._operand),
    );
  }

  private predicate(rule: PredicateContext): Syntax {
    const operand = this.sum(rule._left);
    const test = optional(rule._test);
    if (test === undefined) return operand;
    const span = spanOfRule(rule);
    const isNegated = optional(rule._negated) !== undefined;
    const signed = (clause: Syntax): Syntax =>
      isNegated ? { kind: 'not', operand: clause, span } : clause;
    switch (test.type) {
      case FilterLexer.IS:
        return signed({ kind: 'isNull', operand, span });
      case FilterLexer.IN:
        return signed({
          kind: 'in',
          operand,
          items: rule._items.map((item) => this.disjunction(item)),
          span,
        });
      case FilterLexer.IN_LIST:
        return signed({ kind: 'inList', operand, list: this.reference(rule._list), span });
      case FilterLexer.LIKE: {
        const pattern = this.sum(rule._right);
        const escape = optional(rule._escape) && this.sum(rule._escape);
        return signed({ kind: 'like', operand, pattern, escape, span });
      }
      case FilterLexer.BETWEEN: {
        const [low, high] = [this.sum(rule._right), this.sum(rule._high)];
        return { kind: 'between', isNegated, operand, low, high, span };
      }
      default: {
        const written = textOf(test);
        const comparator = written === '!=' ? '<>' : (written as Comparator);
        return {
          kind: 'comparison',
          comparator,
          left: operand,
          right: this.sum(rule._right),
          span,
        };
      }
    }
  }

  private sum(rule: SumContext): Syntax {
    const operands: Syntax[] = [];
    for (const operand of rule._operands) operands.push(this.product(operand));
    return arithmeticChain(rule, operands);
  }

  private product(rule: ProductContext): Syntax {
    const operands: Syntax[] = [];
    for (const operand of rule._operands) operands.push(this.signed(operand));
    return arithmeticChain(rule, operands);
  }

  private signed(rule: SignedContext): Syntax {
    const isNegated = rule._signs.at(-1)?.type === FilterLexer.MINUS;
    return rule._signs.reduceRight<Syntax>(
      (operand, sign) => ({
        kind: 'sign',
        sign: textOf(sign) as Sign,
        operand,
        span: spanOf(sign, rule.stop),
      }),
      this.primary(rule._operand, isNegated),
    );
  }

  private primary(rule: PrimaryContext, isNegated: boolean): Syntax {
    if (optional(rule._invocation)) return this.call(rule._invocation);
    if (optional(rule._variable)) return this.quantifier(rule);
    if (optional(rule._field)) {
      const reference = this.reference(rule._field);
      return rule.start.type === FilterLexer.EXISTS
        ? { kind: 'exists', reference, span: spanOfRule(rule) }
        : reference;
    }
    switch (rule.start.type) {
      case FilterLexer.OPEN:
        return this.disjunction(rule._inner);
      case FilterLexer.PARAMETER:
        return { kind: 'parameter', name: textOf(rule.start).slice(1), span: spanOfRule(rule) };
      default:
        return {
          kind: 'literal',
          value: this.literal(rule.start, isNegated),
          span: spanOfRule(rule),
        };
    }
  }

  private quantifier(rule: PrimaryContext): Syntax {
    return {
      kind: 'quantifier',
      isEvery: rule.start.type === FilterLexer.EVERY,
      variable: this.name(rule._variable),
      list: this.reference(rule._field),
      condition: this.disjunction(rule._inner),
      span: spanOfRule(rule),
    };
  }

  private literal(token: Token, isNegated: boolean): Value {
    const text = textOf(token);
    if (token.type === FilterLexer.STRING) return unquote(text);
    if (token.type !== FilterLexer.NUMBER) return KEYWORD_VALUES.get(token.type) ?? null;
    const value = this.dialect.readNumber(text, isNegated);
    if (!(value instanceof BadLiteral)) return value;
    const message = `${quote(text)} ${value.fault}.`;
    throw this.reporter.fatal({
      code: 'bad-literal',
      message,
      span: spanOf(token),
      hint: value.hint,
    });
  }

  private call(rule: CallContext): Syntax {
    const callee = textOf(rule._callee);
    const text = optional(rule._vendor) ? `${textOf(rule._vendor)}:${callee}` : callee;
    const name = { text, isQuoted: false, span: spanOf(rule.start, rule._callee) };
    const args = rule._args.map((arg) => this.disjunction(arg));
    return { kind: 'call', name, args, span: spanOfRule(rule) };
  }

  private reference(rule: ReferenceContext): Syntax<'reference'> {
    const head = this.name(rule._head);
    const steps = rule._steps.map((step) =>
      optional(step._key) ? this.name(step._key) : this.sum(step._index),
    );
    return { kind: 'reference', head, steps, span: spanOfRule(rule) };
  }

  private name(rule: NameContext): Name {
    const span = spanOfRule(rule);
    const written = this.reporter.text.slice(span.start, span.end);
    if (rule.start.type === FilterLexer.NAME) return { text: written, isQuoted: false, span };
    const isBracketed = rule.start.type === FilterLexer.OPEN_BRACKET;
    if (
      isBracketed &&
      this.dialect.doublesOpenBracket &&
      written.slice(1).replaceAll('[[', '').includes('[')
    )
      throw this.reporter.fatal(brokenName(rule.start));
    const text = unquoteName(written, this.dialect);
    if ((text === '' && !this.dialect.takesEmptyName) || (isBracketed && /\p{Cc}/u.test(text))) {
      const message = text === '' ? 'This name is empty.' : 'This name has a control character.';
      const hint = `Write the name on one line, as in ${this.dialect.quoteName('my name')}. Strings take single quotes.`;
      throw this.reporter.fatal(syntaxError(message, span, hint));
    }
    return { text, isQuoted: true, span };
  }
}

/** The generated types promise every label, even one that did not match. */
function optional<Part>(label: Part): Part | undefined {
  return label;
}

function spanOfRule(rule: ParserRuleContext): Span {
  return spanOf(rule.start, rule.stop);
}

function junction(kind: 'and' | 'or', operands: Syntax[], rule: ParserRuleContext): Syntax {
  return operands.length === 1
    ? (operands[0] as Syntax)
    : { kind, operands, span: spanOfRule(rule) };
}

/** The operands, joined from the left by the rule's operators. */
function arithmeticChain(rule: SumContext | ProductContext, operands: readonly Syntax[]): Syntax {
  return operands.reduce((left, right, index) => ({
    kind: 'arithmetic',
    operator: textOf(rule._operators[index - 1] as Token) as ArithmeticOperator,
    left,
    right,
    span: spanOf(rule.start, rule._operands[index]?.stop),
  }));
}
