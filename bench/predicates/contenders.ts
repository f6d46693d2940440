import { Environment } from '@marcbachmann/cel-js';
import { compileExpression } from 'filtrex';
import { LogicEngine } from 'json-logic-engine';
import sift from 'sift';
import { compile } from '../../compiler/exports/index.js';
import { countMatches, type Predicate } from '../../compiler/tools/timing/count-matches.js';
import type { Order, OrderProperties } from '../support/orders.js';
import { type Case, EXTENSIONS } from './cases.js';

export const PEERS = ['json-logic-engine', 'filtrex', 'cel-js', 'sift'] as const;
export type Contender = 'filtc' | 'hand-written' | 'filtc interpreter' | (typeof PEERS)[number];

export interface Entrant {
  readonly answers: readonly boolean[];
  readonly job: () => number;
}

const logic = new LogicEngine();
logic.addMethod(
  'startsWith',
  ([text, prefix]: [unknown, string]) => EXTENSIONS.startsWith(text, prefix),
  { deterministic: true },
);
logic.addMethod('isSku', ([text]: [unknown]) => EXTENSIONS.isSku(text), { deterministic: true });

const cel = new Environment()
  .registerVariable('application_properties', 'map')
  .registerFunction('isSku(string): bool', EXTENSIONS.isSku);

const FILTREX_OPTIONS = {
  extraFunctions: EXTENSIONS,
  // By default an absent property costs an exception.
  customProp: (name: string, _get: unknown, record: Record<string, unknown>) => record[name],
};

/** Each goes from the same messages to an answer. The peers are handed the properties, which spares them a path. */
export function entrantsFor(entry: Case, orders: readonly Order[]): Record<Contender, Entrant> {
  const onMessage = (predicate: Predicate<Order>): Entrant => ({
    answers: orders.map((order) => predicate(order) === true),
    job: countMatches(predicate, orders),
  });
  const onProperties = (predicate: Predicate<OrderProperties>): Entrant => ({
    answers: orders.map((order) => predicate(order.application_properties) === true),
    job: countMatches(predicate, orders, 'application_properties'),
  });
  return {
    filtc: onMessage(compile(entry.filter, { backend: 'jit' }).test),
    'hand-written': onMessage(entry.byHand),
    'filtc interpreter': onMessage(compile(entry.filter, { backend: 'interpreter' }).test),
    'json-logic-engine': onProperties(logic.build(entry.jsonLogic) as Predicate<object>),
    filtrex: onProperties(compileExpression(entry.filtrex, FILTREX_OPTIONS)),
    'cel-js': onMessage(cel.parse(entry.cel.replaceAll('p.', 'application_properties.'))),
    sift: onProperties(sift.default(entry.sift)),
  };
}
