/** Completion in a structured filter's JSON, inside a pattern that it holds. */
import type { Scope } from '../front/check/scope.js';
import type { Path } from '../tree/span.js';
import { completionsInPattern } from './complete-pattern.js';
import { jsonPositionAt } from './json-position.js';
import type { Completion } from './offer.js';

const GROUPS: Path = ['all', 'any', 'not'];

export function completeStructure(text: string, offset: number, scope: Scope): Completion[] {
  const position = jsonPositionAt(text, offset);
  if (position === undefined) return [];
  const { path } = position;
  let at = 0;
  while (GROUPS.includes(path[at] ?? '')) at += 2;
  const kind = path[at];
  const isOfLambda = kind === 'FilterCriteria' && path[at + 3] === 'Pattern';
  if (kind !== 'eventBridge' && kind !== 'FilterPolicy' && !isOfLambda) return [];
  // The scope may come after the cursor, where the text need not be JSON.
  const isOnBody = kind === 'FilterPolicy' && /"FilterPolicyScope"\s*:\s*"MessageBody"/.test(text);
  const inPattern = { ...position, path: path.slice(at + (isOfLambda ? 4 : 1)) };
  return completionsInPattern(inPattern, scope, isOnBody && scope.layout.withBody ? ['body'] : []);
}
