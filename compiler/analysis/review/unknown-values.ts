/**
 * A value that is known only after deployment is searched with as a text of its own. That a pattern takes an event
 * stays true when the real value takes that text's place in both, unless the pattern negates or looks inside it.
 */
import { canonicalText } from '../../analyse.js';
import type { Rule } from './finding.js';
import { listed } from './listed.js';
import { holdsUnknown, isPlainSql } from './unknowns-in-sql.js';

const LOOKS_INSIDE =
  /anything-but|wildcard|cidr|equals-ignore-case|"prefix":"[^"]*\$(\{[^"}]*)?"|"suffix":"[^"{]*\}/;

/** Why it is unknown what some rules have in common, or which covers which. Undefined if the search is right for any values. */
export function doubtAbout(rules: readonly Rule[]): string | undefined {
  return rules.some(({ analysis }) => LOOKS_INSIDE.test(canonicalText(analysis)))
    ? dependenceOf(rules)
    : doubtAboutSql(rules);
}

/** The same for Service Bus rules, of which even one alone may be in doubt. */
export function doubtAboutSql(rules: readonly Rule[]): string | undefined {
  const open = rules.filter(holdsUnknown);
  return open.length === 0 || rules.every(isPlainSql) ? undefined : dependenceOf(open);
}

/** Why a message that matches none of them may be taken all the same. */
export function doubtAboutGaps(rules: readonly Rule[]): string | undefined {
  const missing = [...new Set(rules.flatMap(({ undecidedPeers = [] }) => undecidedPeers))];
  return missing.length > 0
    ? `that depends on ${listed(missing)}, which ${missing.length > 1 ? 'are' : 'is'} left out`
    : dependenceOf(rules.filter(holdsUnknown));
}

/** Undefined if they have no unknown values. */
export function dependenceOf(rules: readonly Rule[]): string | undefined {
  const names = [...new Set(rules.flatMap(({ unknowns = [] }) => unknowns))];
  return names.length > 0 ? `that depends on ${listed(names)}` : undefined;
}
