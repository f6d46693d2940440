/** Every public call applies an option or refuses it by name. A mistake here is the programmer's, and so a TypeError. */
import { isDate } from '../runtime/index.js';
import { suggestion } from './diagnostics/nearest.js';
import { oneOf } from './diagnostics/quote.js';

/** What is wrong with an option's value, as the end of a sentence. Undefined if nothing is. */
export type OptionRule = (value: unknown, name: string) => string | undefined;
export type OptionRules = Readonly<Record<string, OptionRule>>;

function demanding(demand: string, holds: (value: unknown) => boolean): OptionRule {
  return (value) => (holds(value) ? undefined : `must be ${demand}, not ${kindOf(value)}`);
}

/** Never the text itself, which may be a password. */
function kindOf(value: unknown): string {
  if (value === false || value === null)
    return `${value}. To leave it unset, leave it out or write undefined`;
  if (typeof value === 'string') return 'this string';
  if (typeof value === 'number' || value === true) return String(value);
  return Array.isArray(value) ? 'an array' : `this ${typeof value}`;
}

/** A Map or a list would pass for an object without entries. */
function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null && !(Symbol.iterator in value);
}

export function areEqual(first: unknown, second: unknown): boolean {
  if (typeof first !== 'object' || typeof second !== 'object' || !first || !second)
    return first === second;
  // Their keys would not tell these apart.
  if (isDate(first) || isDate(second)) return first.valueOf() === second.valueOf();
  if (Array.isArray(first) !== Array.isArray(second)) return false;
  const keys = first === second ? [] : Object.keys({ ...first, ...second });
  return keys.every((key) => areEqual(Reflect.get(first, key), Reflect.get(second, key)));
}

const record = demanding('a plain object', isRecord);

export const RULES = {
  checkedElsewhere: (): undefined => undefined,
  boolean: demanding('true or false', (value) => typeof value === 'boolean'),
  textOrRecord: demanding(
    'a string or a plain object',
    (value) => typeof value === 'string' || isRecord(value),
  ),
  text: demanding('a string', (value) => typeof value === 'string'),
  function: demanding('a function', (value) => typeof value === 'function'),
  list: demanding('an array', Array.isArray),
  amount: demanding('a number, 0 or more', (value) => typeof value === 'number' && value >= 0),
  count: demanding(
    'a whole number, 1 or more',
    (value) => Number.isInteger(value) && Number(value) > 0,
  ),
  record,
  choice: (...choices: string[]): OptionRule =>
    demanding(oneOf(choices), (value) => choices.includes(value as string)),
  /** For an option that is settled already, and may only be repeated. */
  fixed:
    (settled: unknown, reason: string): OptionRule =>
    (value) =>
      areEqual(value, settled) ? undefined : `cannot be applied: ${reason}`,
  nested:
    (rules: OptionRules, required: readonly string[] = []): OptionRule =>
    (value, name) => {
      if (!isRecord(value)) return record(value, name);
      checkOptions(value, rules, `${name}.`);
      const missing = required.find((key) => value[key] === undefined);
      return missing === undefined ? undefined : `needs "${missing}"`;
    },
  /** For an object whose keys are the caller's own. */
  each:
    (ruleFor: (key: string) => OptionRule): OptionRule =>
    (value, name) => {
      if (!isRecord(value)) return record(value, name);
      for (const [key, entry] of Object.entries(value))
        checkOption(`${name}.${key}`, entry, ruleFor(key));
      return undefined;
    },
};

export function checkOptions(options: unknown, rules: OptionRules, prefix = ''): void {
  if (!isRecord(options))
    throw new TypeError(`The options must be an object, with ${oneOf(Object.keys(rules))}.`);
  for (const name of Object.keys(options)) {
    const rule = Object.hasOwn(rules, name) ? rules[name] : undefined;
    if (rule === undefined) {
      const names = Object.keys(rules);
      const hint = suggestion(name, names, `Use ${oneOf(names)}.`);
      throw new TypeError(`There is no option "${prefix}${name}". ${hint}`);
    }
    checkOption(prefix + name, options[name], rule);
  }
}

export function checkOption(name: string, value: unknown, rule: OptionRule): void {
  const problem = value === undefined ? undefined : rule(value, name);
  if (problem !== undefined) throw new TypeError(`The option "${name}" ${problem}.`);
}
