/** The keywords that fit at a place in a filter. */
import type { Dialect } from '../dialects/dialect.js';
import { BOOLEAN, NUMBER, STRING, TIMESTAMP, type Type } from '../tree/types.js';
import type { Offer } from './offer.js';
import type { Level } from './position.js';

const MEANINGS = {
  AND: 'both hold',
  OR: 'either holds',
  NOT: 'the opposite',
  IN: 'among values',
  IS: 'IS NULL, or IS NOT NULL',
  LIKE: 'fits a pattern with % and _',
  ESCAPE: 'a character that makes % and _ literal',
  BETWEEN: 'within two bounds',
  NULL: 'absent or null',
  TRUE: 'a boolean',
  FALSE: 'a boolean',
  EXISTS: 'the message has a field',
  SOME: 'at least one item of a list',
  EVERY: 'all items of a list',
  SATISFIES: 'the condition on each item',
  END: 'ends SOME or EVERY',
};

type Keyword = keyof typeof MEANINGS;

/** `type` is that of the field which the clause is about. */
export function keywordsAt(level: Level, type: Type, dialect: Dialect): Offer[] {
  return fitting(level, type, dialect)
    .filter((label) => dialect.reserved.has(label))
    .map((label) => ({ label, kind: 'keyword', detail: MEANINGS[label] }));
}

function fitting(level: Level, type: Type, dialect: Dialect): Keyword[] {
  switch (level.expected) {
    case 'condition':
      return ['NOT', 'EXISTS', 'SOME', 'EVERY', 'TRUE', 'FALSE'];
    case 'operand':
      return type & BOOLEAN && takesBoolean(level, dialect) ? ['TRUE', 'FALSE'] : [];
    case 'afterIs':
      return ['NULL', 'NOT'];
    case 'afterIsNot':
      return ['NULL'];
    case 'negatedTest':
      return testsOf(type);
    case 'operator':
      return afterOperand(level, type);
    default:
      return [];
  }
}

function takesBoolean({ kind, test, isComputed }: Level, dialect: Dialect): boolean {
  if (test !== undefined) return !isComputed && ['=', '<>', '!='].includes(test);
  return kind === 'items' && !dialect.needsLiteralOperands;
}

function afterOperand({ kind, test, range, isComputed }: Level, type: Type): Keyword[] {
  if (kind === 'quantifier' && range === undefined) return [test ? 'SATISFIES' : 'IN'];
  if (kind !== 'filter' && kind !== 'group' && kind !== 'quantifier') return [];
  if (test === 'BETWEEN') return ['AND'];
  const joints: Keyword[] = kind === 'quantifier' ? ['AND', 'OR', 'END'] : ['AND', 'OR'];
  if (test !== undefined) return test === 'LIKE' ? [...joints, 'ESCAPE'] : joints;
  const tests = testsOf(type);
  const negation: Keyword[] = tests.length > 0 ? ['NOT'] : [];
  return [...tests, 'IS', ...negation, ...(type & BOOLEAN && !isComputed ? joints : [])];
}

function testsOf(type: Type): Keyword[] {
  const tests: [Keyword, Type][] = [
    ['IN', STRING | NUMBER | TIMESTAMP | BOOLEAN],
    ['LIKE', STRING],
    ['BETWEEN', STRING | NUMBER | TIMESTAMP],
  ];
  return tests.filter(([, takes]) => takes & type).map(([keyword]) => keyword);
}
