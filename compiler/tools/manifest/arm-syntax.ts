/** Parses an expression of an ARM template. */
import { quote } from '../../diagnostics/quote.js';

/** Why an expression has no value here, as a clause. */
export class Unresolved extends Error {}

/** The expression is sound, but needs a parameter that has no value yet. */
export class NeedsValue extends Unresolved {
  constructor(parameter: string) {
    super(`it depends on ${quote(parameter)}`);
  }
}

export type ArmExpression =
  | { readonly kind: 'literal'; readonly value: string | number }
  | { readonly kind: 'call'; readonly name: string; readonly args: readonly ArmExpression[] }
  | { readonly kind: 'member'; readonly of: ArmExpression; readonly key: ArmExpression };

const TOKEN = /(?:'[^']*')+|-?\d+|\w+|\S/g;
const MOST_DEPTH = 100;

/** Takes the text with its brackets. */
export function parseArmExpression(text: string): ArmExpression {
  const tokens = (text.slice(1, -1).match(TOKEN) ?? []).reverse();
  const takes = (token: string): boolean => tokens.at(-1) === token && tokens.pop() === token;
  const demand = (isMet: boolean): void => {
    if (!isMet)
      throw new Unresolved('ARM reads text in brackets as an expression, and this is none');
  };

  function expression(depth: number): ArmExpression {
    let result = primary(depth);
    for (let steps = depth; ; steps++) {
      if (steps > MOST_DEPTH) throw new Unresolved('it nests too deeply');
      if (takes('.')) {
        result = { kind: 'member', of: result, key: { kind: 'literal', value: word() } };
      } else if (takes('[')) {
        result = { kind: 'member', of: result, key: expression(steps + 1) };
        demand(takes(']'));
      } else {
        return result;
      }
    }
  }

  function primary(depth: number): ArmExpression {
    if (depth > MOST_DEPTH) throw new Unresolved('it nests too deeply');
    const token = tokens.at(-1) ?? '';
    if (/^'[^]/.test(token) && takes(token))
      return { kind: 'literal', value: token.slice(1, -1).replaceAll("''", "'") };
    if (/^-?\d+$/.test(token) && takes(token)) return { kind: 'literal', value: Number(token) };
    let name = word();
    while (takes('.')) name += `.${word()}`;
    demand(takes('('));
    const args: ArmExpression[] = [];
    while (!takes(')')) {
      demand(args.length === 0 || takes(','));
      args.push(expression(depth + 1));
    }
    return { kind: 'call', name, args };
  }

  function word(): string {
    const token = tokens.pop() ?? '';
    demand(/^\w+$/.test(token));
    return token;
  }

  const whole = expression(0);
  demand(tokens.length === 0);
  return whole;
}
