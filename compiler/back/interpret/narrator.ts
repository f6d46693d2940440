import * as runtime from '../../../runtime/index.js';
import type { Failure, Value } from '../../../runtime/index.js';
import { excerpt, quote } from '../../diagnostics/quote.js';
import { amqp } from '../../dialects/amqp.js';
import type { BuiltIn, Dialect, Parameter } from '../../dialects/dialect.js';
import { event } from '../../dialects/event.js';
import { print } from '../../dialects/print.js';
import {
  type Arithmetic,
  type Call,
  childrenOf,
  type Expression,
  isVariable,
  itemField,
  operandsOf,
  type Quantifier,
  type RulesName,
} from '../../tree/expression.js';
import {
  ANY,
  BOOLEAN,
  DATE_TEXT,
  describeType,
  LIST,
  NUMBER,
  STRING,
  TIMESTAMP,
  type Type,
  typeOf,
} from '../../tree/types.js';
import { applyFunction, type Evaluation } from './evaluation.js';

const MOST_LEAVES = 4;

/** Puts the values of one evaluation into words. */
export class Narrator {
  constructor(
    readonly evaluation: Evaluation,
    readonly dialect: Dialect,
  ) {}

  textOf(node: Expression): string {
    return print(node, this.dialect);
  }

  /** What the message gave to a clause: "`qty` is the number 3". */
  inputsOf(node: Expression): string {
    const facts = inputsIn(node).map((input) =>
      input.kind === 'quantifier' ? this.itemsOf(input) : this.fact(input),
    );
    return [...new Set(facts)].join('; ') || 'it does not depend on the message';
  }

  /** Why a node failed although none of its operands did. */
  causeOf(node: Expression, { code }: Failure): string {
    switch (node.kind) {
      case 'truth':
        return this.misfit(node.operand, BOOLEAN);
      case 'sign':
        return code === 'invalid-argument'
          ? this.overflow(node)
          : this.misfit(node.operand, NUMBER);
      case 'comparison':
        return this.clash(node.left, node.right);
      case 'in':
        return this.clash(node.operand, this.firstUnlike(node.rules, node.operand, node.items));
      case 'arithmetic':
        if (code === 'division-by-zero') return `${quote(this.textOf(node))} divides by zero`;
        return code === 'invalid-argument' ? this.overflow(node) : this.badArithmetic(node);
      case 'like': {
        const other = childrenOf(node).find((part) => !(this.typeOf(part) & STRING));
        if (other) return this.misfit(other, STRING);
        return `${this.fact(node.pattern)}, which is no pattern with this escape`;
      }
      case 'quantifier':
        return this.failingItem(node);
      case 'call':
        return this.badArgument(node);
      case 'vendorCall':
        return `${quote(node.name)} threw an exception`;
      default:
        return this.malformed(node);
    }
  }

  /** Follows a node's failure down to where it began. */
  firstCause(node: Expression): string {
    const hasFailed = (each: Expression): boolean =>
      this.evaluation.valueOf(each) instanceof runtime.Failure;
    const culprit = operandsOf(node).find(hasFailed);
    return culprit
      ? this.firstCause(culprit)
      : this.causeOf(node, this.evaluation.valueOf(node) as Failure);
  }

  private itemsOf(node: Quantifier): string {
    const { range, condition, isEvery } = node;
    const name = quote(this.textOf(range));
    if (range.spread) return `${name} ${this.leavesOf(node)}`;
    let [count, first]: [number, string | undefined] = [0, undefined];
    let decider: string | undefined;
    const rest = this.evaluation.eachItem(node, (ofItem) => {
      const outcome = ofItem.outcomeOf(condition);
      const tell = (): string =>
        `at item ${count} of ${name}, ${this.within(ofItem).inputsOf(condition)}`;
      if (outcome === !isEvery) decider = tell();
      else if (outcome !== isEvery) first ??= tell();
      count++;
      return decider === undefined;
    });
    if (rest !== true) return this.fact(range);
    if (count === 0) return `${name} is empty`;
    const all = count === 1 ? 'the one item' : `all ${count} items`;
    return decider ?? first ?? `it is ${isEvery} of ${all} of ${name}`;
  }

  private leavesOf(node: Quantifier): string {
    const leaf = itemField({ name: '', range: node.range }, [], ANY, node.span);
    const values: string[] = [];
    this.evaluation.eachItem(node, (ofItem) => {
      const value = ofItem.valueOf(leaf);
      return values.push(value === null ? 'null' : describeValue(value)) <= MOST_LEAVES;
    });
    if (values.length < 2) return values.length === 0 ? 'has no value' : `is ${values[0]}`;
    return `has ${values.slice(0, MOST_LEAVES).join(', ')}${values.length > MOST_LEAVES ? ' and more' : ''}`;
  }

  private failingItem(node: Quantifier): string {
    const { range, condition } = node;
    let count = 0;
    let cause: string | undefined;
    const rest = this.evaluation.eachItem(node, (ofItem) => {
      if (ofItem.outcomeOf(condition) instanceof runtime.Failure)
        cause = this.within(ofItem).firstCause(condition);
      else count++;
      return cause === undefined;
    });
    if (cause === undefined)
      return rest === runtime.TYPE_MISMATCH ? this.misfit(range, LIST) : this.malformed(range);
    return range.spread ? cause : `at item ${count} of ${quote(this.textOf(range))}, ${cause}`;
  }

  within(ofItem: Evaluation): Narrator {
    return new Narrator(ofItem, this.dialect);
  }

  private malformed(node: Expression): string {
    return `the message is malformed where ${quote(this.textOf(node))} is read`;
  }

  private overflow(node: Expression): string {
    return `the result of ${quote(this.textOf(node))} is too large`;
  }

  private clash(left: Expression, right: Expression): string {
    const [culprit, other] = left.kind === 'constant' ? [right, left] : [left, right];
    const [type, otherType] = [this.typeOf(culprit), this.typeOf(other)];
    if (type === otherType || (type & STRING && otherType & STRING))
      return `${this.fact(culprit)}, which cannot be compared in this way`;
    if (type & STRING && otherType === TIMESTAMP)
      return `${this.fact(culprit)}, not a ${type === DATE_TEXT ? 'timestamp' : 'date'}`;
    const misfit = this.misfit(culprit, otherType);
    return other.kind === 'constant' ? misfit : `${misfit} as ${quote(this.textOf(other))} is`;
  }

  private firstUnlike(
    rules: RulesName,
    operand: Expression,
    items: readonly Expression[],
  ): Expression {
    const value = this.evaluation.valueOf(operand);
    const isUnlike = (item: Expression): boolean => {
      const other = this.evaluation.valueOf(item);
      return other !== null && runtime.orderOf(runtime[rules], '=', value, other) === undefined;
    };
    return items.find(isUnlike) ?? operand;
  }

  private badArithmetic({ operator, left, right }: Arithmetic): string {
    const operands = [left, right];
    const joinsText =
      operator === '+' && operands.some((each) => each.kind === 'constant' && each.type & STRING);
    const wanted = joinsText ? STRING : NUMBER;
    const culprit = operands.find(
      (each) => each.kind !== 'constant' && !(this.typeOf(each) & wanted),
    );
    if (culprit && operands.every((each) => this.typeOf(each) !== TIMESTAMP)) {
      return this.misfit(culprit, wanted);
    }
    const demand = operator === '%' ? 'needs two whole numbers' : 'cannot take these';
    const [a, b] = operands.map((each) => describeValue(this.evaluation.valueOf(each)));
    return `\`${operator}\` ${demand}: ${a} and ${b}`;
  }

  private badArgument({ name, implementation, args }: Call): string {
    // A structured filter is shown in the amqp dialect, and may hold text of the event dialect.
    const known = this.dialect.functions.get(name) ?? event.functions.get(name);
    const { parameters } = known as BuiltIn;
    const faults = args.flatMap((arg, position) => {
      const { type, demand } = parameters[position] as Parameter;
      const trial = parameters
        .map(({ example }) => example)
        .with(position, this.evaluation.valueOf(arg));
      if (!(applyFunction(implementation, trial) instanceof runtime.Failure)) return [];
      return `${this.fact(arg)}, not ${demand ?? describeType(type)}`;
    });
    return faults.join('; ');
  }

  private misfit(node: Expression, wanted: Type): string {
    return `${this.fact(node)}, not ${describeType(wanted)}`;
  }

  private fact(node: Expression): string {
    return `${quote(this.textOf(node))} is ${describeValue(this.evaluation.valueOf(node))}`;
  }

  private typeOf(node: Expression): Type {
    return typeOf(this.evaluation.valueOf(node));
  }
}

export function inputsIn(node: Expression): Expression[] {
  return node.kind === 'quantifier' || isVariable(node.written ?? node)
    ? [node]
    : childrenOf(node).flatMap(inputsIn);
}

export function describeValue(value: Value): string {
  if (value === null) return 'absent or null';
  if (value === runtime.NULL_VALUE) return 'null';
  if (value instanceof runtime.Failure) return `a failure (${value.code})`;
  if (value instanceof runtime.Opaque) {
    return value.kind === 'foreign' ? 'no AMQP value' : describeType(typeOf(value));
  }
  const kind = describeType(typeOf(value)).replace('a ', 'the ');
  return `${kind} ${excerpt(spellBriefly(value))}`;
}

/** A message's value may be megabytes long, of which an excerpt needs only the start. */
export function spellBriefly(value: Value): string {
  if (typeof value === 'string') return amqp.spellValue(value.slice(0, 100)) as string;
  if (value instanceof runtime.Binary) return `0x${runtime.toHex(value.bytes.subarray(0, 50))}`;
  if (value instanceof runtime.Timestamp) {
    return new Date(Number(value.milliseconds)).toJSON() ?? String(value.milliseconds);
  }
  return amqp.spellValue(value) ?? String(runtime.numberOf(value));
}
