/** What the page can ask of a worker. */
import { compareBrokers } from './trial/brokers.js';
import { check, offer } from './trial/editing.js';
import { foldedText } from './trial/folded-text.js';
import { race } from './trial/race.js';
import { results } from './trial/results.js';

export type Progress = (fraction: number) => void;

type Work<Request, Answer> = (request: Request, progress: Progress) => Answer;

/** For work that brings Prettier, YAML or the solver, which the first load does without. */
function later<Request, Answer>(
  load: () => Promise<Work<Request, Answer>>,
): Work<Request, Promise<Answer>> {
  const fail = (): never => {
    throw new Error('This part of the page did not load. Check that its server runs, and reload.');
  };
  return async (request, progress) => (await load().catch(fail))(request, progress);
}

export const OPERATIONS = {
  check,
  offer,
  results,
  foldedText,
  compareBrokers,
  race,
  module: later(async () => (await import('./trial/module.js')).moduleOf),
  setModule: later(async () => (await import('./rules/set-module.js')).setModuleOf),
  checkRules: later(async () => (await import('./rules/rule-operations.js')).checkRules),
  review: later(async () => (await import('./rules/rule-operations.js')).reviewRules),
  deliveries: later(async () => (await import('./rules/rule-operations.js')).deliveries),
  compareRules: later(async () => (await import('./rules/rule-operations.js')).compareRules),
};

export type Operation = keyof typeof OPERATIONS;
export type RequestOf<Name extends Operation> = Parameters<(typeof OPERATIONS)[Name]>[0];
export type AnswerOf<Name extends Operation> = Awaited<ReturnType<(typeof OPERATIONS)[Name]>>;

export interface Call {
  readonly name: Operation;
  readonly request: unknown;
}

export type Reply = { answer: unknown } | { error: string } | { progress: number };
