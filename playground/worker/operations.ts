/** What the page can ask of a worker. */
import { compareBrokers } from './brokers.js';
import { check, offer } from './editing.js';
import { foldedText } from './folded-text.js';
import type { ModuleRequest } from './module.js';
import { race } from './race.js';
import { results } from './results.js';

export type Progress = (fraction: number) => void;

function notLoaded(): never {
  throw new Error('This part of the page did not load. Check that its server runs, and reload.');
}

export const OPERATIONS = {
  check,
  offer,
  results,
  foldedText,
  compareBrokers,
  race,
  // These bring Prettier, YAML and the solver, which the first load does without.
  module: async (request: ModuleRequest) =>
    (await import('./module.js').catch(notLoaded)).moduleOf(request),
  review: async ({ rules }: { rules: string }, progress: Progress) =>
    (await import('./rule-review.js').catch(notLoaded)).reviewRules(rules, progress),
};

export type Operation = keyof typeof OPERATIONS;
export type RequestOf<Name extends Operation> = Parameters<(typeof OPERATIONS)[Name]>[0];
export type AnswerOf<Name extends Operation> = Awaited<ReturnType<(typeof OPERATIONS)[Name]>>;

export interface Call {
  readonly name: Operation;
  readonly request: unknown;
}

export type Reply = { answer: unknown } | { error: string } | { progress: number };
