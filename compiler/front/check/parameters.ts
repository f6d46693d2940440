import { Binary, fromHost, toInteger, WholeFloat, type Value } from '../../../runtime/index.js';
import type { Constant } from '../../tree/expression.js';
import type { Syntax } from '../../tree/syntax.js';
import { type Context, literal, reject } from './context.js';
import { badParameter, unboundParameter } from './problems.js';

export function bindParameter(context: Context, parameter: Syntax<'parameter'>): Constant {
  const bound = boundValue(context, parameter);
  if (bound !== undefined) return toConstant(context, parameter, bound);
  const names = Object.keys(context.scope.params)
    .map((key) => key.replace(/^@/, ''))
    .filter((name) => name !== parameter.name);
  return reject(context, unboundParameter(parameter.name, names, parameter.span));
}

/** In an IN list, a parameter may stand for many items. */
export function bindListParameter(context: Context, parameter: Syntax<'parameter'>): Constant[] {
  const bound = boundValue(context, parameter);
  if (!Array.isArray(bound) || bound.length === 0) return [bindParameter(context, parameter)];
  return Array.from(bound, (item) => toConstant(context, parameter, item));
}

/** A key may keep its @, as those of Azure's libraries do. */
export function boundValue(context: Context, { name }: Syntax<'parameter'>): unknown {
  const { params, dialect } = context.scope;
  if (Object.hasOwn(params, name)) return params[name];
  if (Object.hasOwn(params, `@${name}`)) return params[`@${name}`];
  return dialect.parametersIgnoreCase ? inLowerCase(context).get(name.toLowerCase()) : undefined;
}

const lowerCased = new WeakMap<Context, ReadonlyMap<string, unknown>>();

/** Made once for each text. Backwards, so that the first of two keys stays. */
function inLowerCase(context: Context): ReadonlyMap<string, unknown> {
  const known = lowerCased.get(context);
  if (known) return known;
  const entries = Object.entries(context.scope.params).reverse();
  const params = new Map(
    entries.map(([key, value]) => [key.replace(/^@/, '').toLowerCase(), value]),
  );
  lowerCased.set(context, params);
  return params;
}

function toConstant(
  context: Context,
  { name, span }: Syntax<'parameter'>,
  bound: unknown,
): Constant {
  const { dialect } = context.scope;
  const value = bound instanceof WholeFloat ? bound : fromHost(bound);
  // Canonical text writes the value out, so it must be one that a literal can say.
  if (typeof value !== 'string' && dialect.spellValue(value) === undefined) {
    return reject(context, badParameter(name, dialect, span));
  }
  return literal(context, ownCopy(value), span);
}

function ownCopy(value: Value): Value {
  if (typeof value === 'bigint') return toInteger(value);
  return value instanceof Binary ? new Binary(Uint8Array.from(value.bytes)) : value;
}
