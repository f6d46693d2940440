/** What EventBridge refuses in a pattern, and what it takes without a word although it can never match. */
import { ownEntry } from '../../../runtime/index.js';
import { dataIn, membersIn, patternTarget, type Quota } from './pattern-inspection.js';
import { findSlips } from './pattern-slips.js';
import { complexityOf } from './wildcard-complexity.js';

const ENVELOPE = [
  'version',
  'id',
  'detail-type',
  'source',
  'account',
  'time',
  'region',
  'resources',
  'detail',
  'replay-name',
];

const LENGTH: Quota = [2048, 4096];

const MOST_COMPLEXITY = 10;

export const eventBridge = patternTarget('EventBridge', 'eventBridge', (inspection, given) => {
  const [pattern, top] = [dataIn(given), ['eventBridge']];
  inspection.length(pattern, top, LENGTH);
  for (const member of membersIn(pattern, top)) {
    if (member.isAtTop) inspection.topKey(member, 'event', ENVELOPE, 'detail');
    findSlips(inspection, member);
    const wildcards = (member.tests ?? []).flatMap(wildcardsIn);
    if (complexityOf(wildcards, MOST_COMPLEXITY + 1) > MOST_COMPLEXITY)
      inspection.refuse(
        member.path,
        'these wildcards as too complex',
        'Use fewer stars, or split them over several rules.',
      );
  }
});

export function wildcardsIn(test: unknown): string[] {
  return [test, ownEntry(test, 'anything-but')].flatMap(
    (each) => (ownEntry(each, 'wildcard') ?? []) as string | string[],
  );
}
