/** What a link gives away. */
import type { State } from './state.js';

export interface Consent {
  readonly messages: boolean;
  readonly values: boolean;
}

/** A routes file may have them in the address of its broker, and no review needs them. */
const CREDENTIALS = /(?<=\bamqps?:\/\/)[^\s/]*@/gi;

export function hasCredentials({ rules, olderRules }: State): boolean {
  return [rules, olderRules].some((text) => text.search(CREDENTIALS) >= 0);
}

export function shared(state: State, consent: Consent): State {
  return {
    ...state,
    rules: state.rules.replace(CREDENTIALS, ''),
    olderRules: state.olderRules.replace(CREDENTIALS, ''),
    ...(!consent.messages && { messages: '', ruleMessages: '' }),
    ...(!consent.values && { values: '' }),
  };
}
