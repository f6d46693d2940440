import { FilterIndex } from '../../compiler/exports/index.js';
import { countMatches } from '../../compiler/tools/timing/count-matches.js';
import { type Job, race } from '../../compiler/tools/timing/race.js';
import { liveBytes } from '../support/allocation.js';
import { bareParse } from '../support/bare-parse.js';
import { Random } from '../support/random.js';
import { plainLoop } from './plain-loop.js';
import { type Properties, tenantOf, thresholdOf, type Workload } from './workloads.js';

const [MESSAGES, MESSAGES_OF_BAD_CASE] = [100_000, 100];
const STRETCH = 5000;
const SECONDS = 0.3;

/** A million more filters would take a minute to make. */
const LARGEST_LOOP = 100_000;

export interface Measured {
  readonly workload: string;
  readonly size: number;
  readonly index: number;
  readonly loop: number | undefined;
  readonly byHand: number | undefined;
  readonly matches: number;
  readonly candidates: number;
  readonly bytes: number;
  readonly delete: number;
}

interface Message {
  readonly application_properties: Properties;
}

export function measure(workload: Workload, size: number, isBadCase: boolean): Measured {
  const random = new Random(size);
  // Through JSON, so that the strings are flat, as a decoder's are.
  const made = Array.from({ length: isBadCase ? MESSAGES_OF_BAD_CASE : MESSAGES }, () => ({
    application_properties: workload.message(random, size),
  }));
  const messages = JSON.parse(JSON.stringify(made)) as Message[];
  const index = new FilterIndex<number>();
  for (let id = 0; id < size; id++) index.add(id, workload.filter(id, size));
  const matches =
    messages.reduce((sum, message) => sum + index.match(message).length, 0) / messages.length;
  const candidates = index.stats().candidates / messages.length;

  const job = (
    match: (message: Message) => number[],
    traffic: readonly Message[],
  ): (() => number) => {
    const sorted = (ids: number[]): string => ids.sort((a, b) => a - b).join();
    const sample = traffic.slice(0, Math.max(4, 100_000 / size));
    if (sample.some((each) => sorted(match(each)) !== sorted(index.match(each))))
      throw new Error(`The index is wrong on "${workload.name}".`);
    return inStretches(match, traffic);
  };
  const ours = inStretches((message) => index.match(message), messages);
  const hand = workload.name === 'equality' ? job(indexByHand(size), messages) : undefined;
  const few = messages.slice(0, Math.max(isBadCase ? MESSAGES_OF_BAD_CASE : 2, 50_000 / size));
  const filters = (): string[] =>
    Array.from({ length: size }, (_, id) => workload.filter(id, size));
  const loop = size > LARGEST_LOOP ? undefined : job(plainLoop(filters()), few);
  const times = race(
    { ours, ...(hand && { hand }), ...(loop && { loop }) } as Record<'ours' | 'hand' | 'loop', Job>,
    1,
    SECONDS,
  );

  const full = liveBytes();
  const start = process.hrtime.bigint();
  for (let id = 0; id < size; id++) index.delete(id);
  const deleting = Number(process.hrtime.bigint() - start);
  const bytes = (full - liveBytes()) / size;
  return {
    workload: workload.name,
    size,
    matches,
    candidates,
    bytes,
    index: times.ours / Math.min(STRETCH, messages.length),
    loop: loop && times.loop / Math.min(STRETCH, few.length),
    byHand: hand && times.hand / STRETCH,
    delete: deleting / size,
  };
}

/** A job that takes the next stretch of the traffic each time, as all of it would make samples long. */
function inStretches(
  match: (message: Message) => number[],
  traffic: readonly Message[],
): () => number {
  const stretch: Message[] = [];
  const count = countMatches((message: Message) => match(message).length > 0, stretch);
  let next = 0;
  return () => {
    stretch.splice(0, STRETCH, ...traffic.slice(next, next + STRETCH));
    next = next + STRETCH < traffic.length ? next + STRETCH : 0;
    return count();
  };
}

function indexByHand(size: number): (message: Message) => number[] {
  const byTenant = new Map<unknown, { id: number; threshold: number }[]>();
  for (let id = 0; id < size; id++) {
    byTenant.set(tenantOf(id), [
      ...(byTenant.get(tenantOf(id)) ?? []),
      { id, threshold: thresholdOf(id) },
    ]);
  }
  return ({ application_properties: { tenant, qty } }) => {
    const ids: number[] = [];
    for (const { id, threshold } of byTenant.get(tenant) ?? [])
      if (typeof qty === 'number' && qty > threshold) ids.push(id);
    return ids;
  };
}

/** Nanoseconds to add a two-clause filter to an index that grows to 10,000, and to parse one. */
export function addTimes(): Record<'text' | 'params' | 'parse', number> {
  const count = 10_000;
  const ids = Array.from({ length: count }, (_, id) => id);
  const texts = ids.map((id) => `tenant = '${tenantOf(id)}' AND qty > ${thresholdOf(id)}`);
  const bindings = ids.map((id) => ({ params: { tenant: tenantOf(id), least: thresholdOf(id) } }));
  const filling = (add: (index: FilterIndex<number>, id: number) => void) => () => {
    const index = new FilterIndex<number>();
    for (const id of ids) add(index, id);
  };
  const jobs = {
    text: filling((index, id) => index.add(id, texts[id] as string)),
    params: filling((index, id) =>
      index.add(id, 'tenant = @tenant AND qty > @least', bindings[id]),
    ),
    parse: () => texts.forEach(bareParse),
  };
  return race(jobs, count, 1);
}
