/** The limits that SNS documents for a filter policy. */
import { ownEntry } from '../../../runtime/index.js';
import { membersOf, writeInOrder } from '../../front/structured/ordered-json.js';
import { wildcardsIn } from './eventbridge.js';
import {
  dataIn,
  membersIn,
  patternTarget,
  type Inspection,
  type Member,
} from './pattern-inspection.js';
import { findSlips } from './pattern-slips.js';

const [MOST_KEYS, MOST_COMBINATIONS, MOST_BYTES] = [5, 150, 256 * 1024];
const [MOST_STARS, MOST_WILDCARD_POINTS] = [3, 100];

export const sns = patternTarget('SNS', 'FilterPolicy', (inspection, given) => {
  const [policy, top] = [dataIn(given), ['FilterPolicy']];
  const members = membersIn(policy, top);
  const [keys, combinations] = [mostKeysIn(policy), combinationsIn(policy)];
  const hint = 'Split it over several subscriptions, or test the rest in your code.';
  if (keys > MOST_KEYS)
    inspection.refuse(top, `more than ${MOST_KEYS} keys, and this has ${keys}`, hint);
  if (combinations > MOST_COMBINATIONS)
    inspection.refuse(
      top,
      `more than ${MOST_COMBINATIONS} combinations, and this has ${combinations}`,
      `It multiplies the lengths of the lists, and their depths. ${hint}`,
    );
  if (new TextEncoder().encode(writeInOrder(policy)).length > MOST_BYTES)
    inspection.refuse(top, 'a policy of more than 256 KB', hint);
  const points = members.reduce((sum, member) => sum + wildcardPoints(inspection, member), 0);
  if (points > MOST_WILDCARD_POINTS)
    inspection.refuse(top, 'these wildcards as too complex', 'Use fewer of them.');
  for (const member of members) findSlips(inspection, member);
});

/** Only keys with tests count, and of a `$or` the branch with the most. */
function mostKeysIn(policy: object): number {
  const keysIn = ([key, value]: [string, unknown]): number => {
    if (key === '$or') return (value as object[]).map(mostKeysIn).reduce((a, b) => Math.max(a, b));
    return Array.isArray(value) ? 1 : mostKeysIn(value as object);
  };
  return membersOf(policy).reduce((sum, member) => sum + keysIn(member), 0);
}

function combinationsIn(policy: object, depth = 1): number {
  const factorOf = ([key, value]: [string, unknown]): number => {
    if (key === '$or')
      return (value as object[]).reduce((sum, branch) => sum + combinationsIn(branch, depth), 0);
    return Array.isArray(value) ? value.length * depth : combinationsIn(value as object, depth + 1);
  };
  return membersOf(policy).reduce((product, member) => product * factorOf(member), 1);
}

/** Reports a wildcard with too many stars, too. */
function wildcardPoints(inspection: Inspection, { tests = [], path }: Member): number {
  const stars = tests.flatMap(wildcardsIn).map((text) => text.replace(/\\.|[^*]/gs, '').length);
  if (stars.length === 0) return 0;
  if (stars.some((count) => count > MOST_STARS))
    inspection.refuse(path, `a wildcard with more than ${MOST_STARS} stars`, 'Use fewer.');
  const negations = tests.filter((test) => ownEntry(test, 'anything-but') !== undefined).length;
  return (
    stars.reduce((sum, count) => sum + (count > 1 ? 3 * count : count), negations) * tests.length
  );
}
