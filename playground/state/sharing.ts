/** What a link gives away. */
import { isDeployment } from './file-kinds.js';
import type { State } from './state.js';

export interface Consent {
  readonly messages: boolean;
  readonly rules: boolean;
  readonly values: boolean;
}

/** A routes file may have them in the address of its broker, and no review needs them. */
const CREDENTIALS = /(?<=\bamqps?:\/\/)[^\s"']*@/gi;

export function hasCredentials({ rules, olderRules }: State): boolean {
  return [rules, olderRules].some((text) => text.search(CREDENTIALS) >= 0);
}

/** Such a file has much beside its rules, and Terraform's has the passwords of all that it deployed. */
export function hasDeployment({ rules, olderRules }: State): boolean {
  return [rules, olderRules].some(isDeployment);
}

/** What may hold secrets goes only on request. */
export function consentFor(state: State): Consent {
  return { messages: true, rules: !hasDeployment(state), values: false };
}

export function shared(state: State, consent: Consent): State {
  return {
    ...state,
    rules: state.rules.replace(CREDENTIALS, ''),
    olderRules: state.olderRules.replace(CREDENTIALS, ''),
    ...(!consent.rules && { rules: '', schemas: '', olderRules: '', olderSchemas: '' }),
    ...(!consent.messages && { messages: '', ruleMessages: '' }),
    ...(!consent.values && { values: '' }),
  };
}
