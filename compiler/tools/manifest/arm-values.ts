/** Computes the values in an ARM template, as far as it and its parameters decide them. */
import { isScalar, type Node } from 'yaml';
import { quote } from '../../diagnostics/quote.js';
import { isArmExpression, unescapedFromArm } from '../../front/structured/arm-text.js';
import { keyAmong, keysOf } from '../../front/structured/rule-parts.js';
import { ARM_FUNCTIONS, booleanOf, textOf } from './arm-functions.js';
import type { ArmParameters } from './arm-parameters.js';
import { type ArmExpression, NeedsValue, parseArmExpression, Unresolved } from './arm-syntax.js';
import { dataIn, member } from './azure-nodes.js';

/** The parameters that a nested deployment is given, and the values of the template around it. */
interface Arguments {
  readonly given: Node | undefined;
  readonly values: ArmValues;
}

/** The pass of a `copy` loop. */
interface Pass {
  readonly loop: string;
  readonly index: number;
}

/** From this argument on, a function only copies text into its result. */
const FIRST_COPIED_ARGUMENT = new Map([
  ['concat', 0],
  ['string', 0],
  ['join', 0],
  ['createarray', 0],
  ['format', 1],
  ['replace', 2],
]);

const PENDING = Symbol('pending');

export class ArmValues {
  constructor(
    private readonly template: Node,
    private readonly parameters: ArmParameters,
    private readonly args?: Arguments,
    private readonly pass?: Pass,
    private readonly known = new Map<Node, unknown>(),
  ) {}

  inPass(pass: Pass): ArmValues {
    return new ArmValues(this.template, this.parameters, this.args, pass, this.known);
  }

  /** Throws Unresolved. `ofText` stands in for the reading of each string, keys included. */
  of(
    node: unknown,
    ofText: (text: string, at: Node) => unknown = (text) => this.ofText(text),
  ): unknown {
    return dataIn(node, ofText);
  }

  ofText(text: string): unknown {
    return isArmExpression(text) ? this.evaluate(parseArmExpression(text)) : unescapedFromArm(text);
  }

  /** For the name of a resource, in which a parameter without a value can stand for itself. */
  nameOf(text: string): string {
    const approximate = (expression: ArmExpression): unknown =>
      attempt(() => this.parameters.withBareNames(textOf(this.evaluate(expression)))) ??
      attempt(() => standIn(expression)) ??
      '';
    const standIn = (expression: ArmExpression): unknown => {
      if (expression.kind !== 'call') return '';
      const args = expression.args.map(approximate);
      const name = expression.name.toLowerCase();
      return name === 'parameters' || name === 'variables'
        ? args[0]
        : ARM_FUNCTIONS.get(name)?.(...args);
    };
    return isArmExpression(text)
      ? (attempt(() => textOf(approximate(parseArmExpression(text)))) ?? '')
      : text;
  }

  private evaluate(expression: ArmExpression): unknown {
    if (expression.kind === 'literal') return expression.value;
    if (expression.kind === 'member')
      return memberOf(this.decided(expression.of), textOf(this.decided(expression.key)));
    const name = expression.name.toLowerCase();
    const [condition, whenTrue, whenFalse] = expression.args;
    if (name === 'if' && condition && whenTrue && whenFalse)
      return this.evaluate(booleanOf(this.decided(condition)) ? whenTrue : whenFalse);
    const call = this.functionNamed(name);
    if (call === undefined)
      throw new Unresolved(`filtc does not compute the function ${quote(expression.name)}`);
    const firstCopied = FIRST_COPIED_ARGUMENT.get(name) ?? Infinity;
    return call(
      ...expression.args.map((arg, at) =>
        at < firstCopied ? this.decided(arg) : this.evaluate(arg),
      ),
    );
  }

  /** For a value that is looked into, which a stand-in would not survive. */
  private decided(expression: ArmExpression): unknown {
    const value = this.evaluate(expression);
    const [unknown] = typeof value === 'string' ? this.parameters.unknownsIn(value) : [];
    if (unknown !== undefined) throw new NeedsValue(unknown);
    return value;
  }

  private functionNamed(name: string): ((...args: unknown[]) => unknown) | undefined {
    if (name === 'parameters') return (key) => this.parameter(textOf(key));
    if (name === 'variables') return (key) => this.variable(textOf(key));
    return name === 'copyindex' ? (...args) => this.copyIndex(args) : ARM_FUNCTIONS.get(name);
  }

  private parameter(written: string): unknown {
    const declared = member(member(this.template, 'parameters')?.value, written);
    if (declared === undefined)
      throw new Unresolved(`the template has no parameter ${quote(written)}`);
    const { name, value: declaration } = declared;
    const given = this.args
      ? this.argument(this.args, name, declaration)
      : this.parameters.given(name, declaration);
    if (given !== undefined) return given;
    const fallback = member(declaration, 'defaultValue')?.value;
    if (fallback) return this.once(fallback, name);
    if (this.of(member(declaration, 'nullable')?.value) === true) return null;
    if (this.args) throw new Unresolved(`its deployment gives ${quote(name)} no value`);
    return this.parameters.unknown(name, declaration);
  }

  /** What a nested deployment is given. */
  private argument({ given, values }: Arguments, name: string, declaration: Node): unknown {
    if (isScalar(given)) throw new Unresolved("its deployment's parameters are computed");
    const entry = member(given, name)?.value;
    if (member(entry, 'reference'))
      return this.parameters.given(name, declaration) ?? this.parameters.unknown(name, declaration);
    // The whole entry may be an expression that gives `{ value }`.
    return entry && memberOf(values.of(entry), 'value');
  }

  private variable(name: string): unknown {
    const node = member(member(this.template, 'variables')?.value, name)?.value;
    if (node === undefined)
      throw new Unresolved(`the template has no plain variable ${quote(name)}`);
    return this.once(node, name);
  }

  private once(node: Node, name: string): unknown {
    if (this.known.get(node) === PENDING) throw new Unresolved(`${quote(name)} refers to itself`);
    if (this.known.has(node)) return this.known.get(node);
    this.known.set(node, PENDING);
    try {
      this.known.set(node, this.of(node));
      return this.known.get(node);
    } catch (error) {
      this.known.delete(node);
      throw error;
    }
  }

  private copyIndex(args: readonly unknown[]): number {
    const loop = args.find((arg) => typeof arg === 'string');
    if (this.pass === undefined || (loop !== undefined && !keyAmong([this.pass.loop], loop)))
      throw new Unresolved('its copyIndex is not that of a loop over resources');
    return this.pass.index + (args.find((arg) => typeof arg === 'number') ?? 0);
  }
}

/** Undefined if it is unresolved. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Unresolved) return undefined;
    throw error;
  }
}

function memberOf(whole: unknown, written: string): unknown {
  const key = keyAmong(keysOf(whole), written);
  if (key === undefined) throw new Unresolved(`a value in it has no member ${quote(written)}`);
  return (whole as Record<string, unknown>)[key];
}
