/** A finding in words. */
import { Oddness } from '../blanks.js';
import type { Found } from '../solver.js';
import { listed } from './listed.js';
import type { Finding } from './finding.js';

interface Named {
  readonly name: string;
}

export const namesOf = (rules: readonly Named[]): string => listed(rules.map(({ name }) => name));

export function sentenceFor({ kind, rules, example, reason, isOrdered }: Finding<Named>): string {
  switch (kind) {
    case 'never':
      return `No message can match ${namesOf(rules)}. ${reason}`;
    case 'shadowed':
      return `${namesOf(rules.slice(0, 1))} gets no message, as ${namesOf(rules.slice(1))} ${rules.length > 2 ? 'come first, and together take' : 'comes first, and takes'} all that it matches.`;
    case 'gap':
      return `No rule takes this message${peculiarityOf(example as Found)}.${reason ? ` ${reason}` : ''}`;
    case 'always':
      return `Every message matches ${namesOf(rules)}.`;
    case 'duplicate':
      return `${namesOf(rules)} take the same messages.`;
    case 'covered':
      return `${namesOf(rules.slice(0, 1))} takes every message of ${namesOf(rules.slice(1))}.`;
    case 'overlap':
      return rules.length === 2
        ? `${namesOf(rules)} can take the same message.${isOrdered ? ` ${namesOf(rules.slice(0, 1))} wins, as it comes first.` : ''}`
        : `Each of ${namesOf(rules)} shares messages with another.${isOrdered ? ' The earlier one wins.' : ''}`;
    case 'unknown':
      return `${rules.length > 0 ? `For ${namesOf(rules)}, it` : 'It'} is unknown ${reason}.`;
  }
}

function peculiarityOf({ oddness, oddFields }: Found): string {
  if (oddness === Oddness.Ordinary || oddFields.length === 0) return ', which has ordinary values';
  return `, which ${oddness === Oddness.Absent ? 'lacks' : 'has a null or an unexpected value in'} ${listed(oddFields)}`;
}
