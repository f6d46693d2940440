/** `validate` and `complete` on filters of 200 characters, against `compile` of the same filters. */
import { compile, complete, type CompileOptions, validate } from '../compiler/exports/index.js';
import { race } from '../compiler/tools/timing/race.js';
import { duration, table, times } from '../compiler/tools/timing/table.js';
import { publish, verdicts } from './support/report.js';

const [LENGTH, SECONDS, WARM_UP_RUNS] = [200, 1, 2000];

const [TEXT, NUMBER] = [{ type: 'string' }, { type: 'number' }];
const objectOf = (properties: object): object => ({ type: 'object', properties });
const fieldsOf = (count: number): object =>
  Object.fromEntries(
    Array.from({ length: count }, (_, at) => [`field${at}`, at % 2 ? TEXT : NUMBER]),
  );

const EVENT_SCHEMA = objectOf({
  type: { enum: ['order.created', 'order.paid', 'order.shipped'] },
  serial: NUMBER,
  ...fieldsOf(20),
  data: objectOf({
    total: NUMBER,
    customer: objectOf({ tier: { enum: ['gold', 'silver'] }, email: TEXT, ...fieldsOf(20) }),
    items: { type: 'array', items: objectOf({ sku: TEXT, qty: NUMBER }) },
  }),
});

const CASES: Record<string, readonly [filter: string, options: CompileOptions]> = {
  amqp: [
    "color IN ('red', 'green', 'blue') AND weight > 3 AND p.subject LIKE 'order.%' AND (region = 'eu' OR h.priority >= 7) AND note IS NULL AND LOWER(owner) <> 'nobody' AND qty < 90",
    {},
  ],
  jms: [
    "JMSType = 'order' AND JMSPriority > 4 AND amount BETWEEN 100 AND 5000 AND country IN ('DE', 'FR', 'NL') AND (sku LIKE 'A-%' OR express = TRUE) AND JMSCorrelationID IS NOT NULL",
    { dialect: 'jms' },
  ],
  azure: [
    "sys.Label = 'order' AND quantity > 10 AND (store IN ('north', 'south', 'east') OR priority = 'high') AND EXISTS(customer) AND sys.CorrelationId LIKE 'web-%' AND user.total < 900",
    { dialect: 'azure', layout: 'service-bus' },
  ],
  'event, schema': [
    "type = 'order.paid' AND data.total > 100 AND data.customer.tier IN ('gold', 'silver') AND SOME i IN data.items SATISFIES i.qty > 2 AND i.sku LIKE 'A-%' END AND field1 = 'web'",
    { dialect: 'event', layout: 'json', schema: EVENT_SCHEMA },
  ],
};

type Times = Record<'compile' | 'validate' | 'mistakes' | 'complete', number>;

function jobsFor(filter: string, options: CompileOptions): Record<keyof Times, () => unknown> {
  let serial = 1_000_000;
  // The engine caches sources, so each run has a number of its own in its text.
  const numbered = (start: string): string => `${start} AND serial <> ${++serial}`.padStart(LENGTH);
  const broken = filter
    .replace(' = ', ' == ')
    .replace(/ > \d+/, ' > ')
    .replace('LIKE', 'LIEK');
  if (numbered(filter).length !== LENGTH || validate(numbered(broken), options).length < 3)
    throw new Error(`This is not the workload that the suite describes: ${filter}`);
  return {
    compile: () => compile(numbered(filter), options),
    validate: () => validate(numbered(filter), options),
    mistakes: () => validate(numbered(broken), options),
    // At the start of a clause, where the list is longest.
    complete: () => complete(`${numbered(filter)} AND `, LENGTH + 5, options),
  };
}

export function run(): void {
  const all = Object.entries(CASES).map(([name, each]) => ({ name, jobs: jobsFor(...each) }));
  for (let run = 0; run < WARM_UP_RUNS; run++)
    for (const { jobs } of all) for (const job of Object.values(jobs)) job();
  const results = all.map(({ name, jobs }) => ({ name, ...race(jobs, 1, SECONDS) }));
  const worst = (job: keyof Times): number =>
    Math.max(...results.map((each) => each[job] / each.compile));
  const rows = results.map((each) => [
    each.name,
    duration(each.compile),
    ...[each.validate, each.mistakes, each.complete].map((time) => times(time / each.compile)),
  ]);
  const targets = verdicts(
    ['validate against compile, at worst', worst('validate'), 'at most', 2],
    ['the same with three mistakes', worst('mistakes'), 'at most', 2],
    ['complete against compile, at worst', worst('complete'), 'at most', 2],
  );
  const heads = ['filter', 'compile', 'validate', 'with mistakes', 'complete'];
  publish('editor', [table([heads, ...rows]), targets], { results });
}
