/** Tests on a JavaScript string, each in its cheapest form. */
import type { LikePattern, ValueSet } from '../../runtime/index.js';
import { allOf, type Code, join, js, list, type Literal, OPERATORS } from './code.js';
import type { TextTest } from './operand.js';
import type { Unit } from './unit.js';

/** Up to so many, comparing one by one beats hashing. */
const LONGEST_CHAIN = 4;

export function testString(unit: Unit, text: Code, test: TextTest): Code {
  switch (test.kind) {
    case 'compare': {
      const operator = OPERATORS[test.comparator];
      // UTF-16 and code points disagree on order only where both sides reach the surrogates.
      const isEquality = test.comparator === '=' || test.comparator === '<>';
      if (isEquality || !/[\uD800-\uFFFF]/.test(test.text))
        return js`${text} ${operator} ${test.text}`;
      return js`${unit.call('compareText', text, test.text)} ${operator} 0`;
    }
    case 'inSet':
      return isMember(unit, text, test.set);
    case 'match':
      return matches(unit, text, test.pattern);
  }
}

/** For a string or number, and a set of the same. */
export function isMember(unit: Unit, code: Code, set: ValueSet): Code {
  const keys = [...set.keys] as Literal[];
  if (keys.length > LONGEST_CHAIN || keys.some((key) => typeof key === 'bigint')) {
    return js`${setConstant(unit, set)}.keys.has(${code})`;
  }
  const equalities = keys.map((key) => js`${code} === ${key}`);
  return js`(${join(equalities, js` || `)})`;
}

export function setConstant(unit: Unit, { members }: ValueSet): Code {
  const items = list(members.map((member) => unit.initializer(member)));
  return unit.hoist('set', unit.construct('ValueSet', js`[${items}]`));
}

export function patternConstant(unit: Unit, pattern: LikePattern): Code {
  return unit.hoist('pattern', js`[${list(pattern.map((segment) => js`[${list(segment)}]`))}]`);
}

export interface Affix {
  readonly kind: 'startsWith' | 'endsWith' | 'includes';
  readonly text: string;
}

/** The pattern as one plain search, if it is one. */
export function affixOf(pattern: LikePattern): Affix | undefined {
  const [text = '', ...more] = pattern.flat();
  // Half of a surrogate pair must not match inside a whole one, as it would in those methods.
  if (typeof text !== 'string' || more.length > 0 || /\p{Cs}/u.test(text)) return undefined;
  if (pattern.length === 3) return { kind: 'includes', text };
  if (pattern.length !== 2) return undefined;
  return { kind: pattern[1]?.length === 0 ? 'startsWith' : 'endsWith', text };
}

const METHODS = { startsWith: js`startsWith`, endsWith: js`endsWith`, includes: js`includes` };

function matches(unit: Unit, text: Code, pattern: LikePattern): Code {
  const affix = affixOf(pattern);
  if (affix)
    return affix.text === '' ? js`true` : js`${text}.${METHODS[affix.kind]}(${affix.text})`;
  // Most strings already differ at an end, where the engine's own methods see it soonest.
  const [prefix, suffix] = [pattern[0]?.[0], pattern.at(-1)?.at(-1)];
  return allOf([
    ...(typeof prefix === 'string' ? [js`${text}.startsWith(${prefix})`] : []),
    ...(typeof suffix === 'string' ? [js`${text}.endsWith(${suffix})`] : []),
    unit.call('matchesLike', text, patternConstant(unit, pattern)),
  ]);
}
