/** Times the generated code, the interpreter and `JSON.parse` on the same messages. */
import {
  BACKENDS,
  canGenerateCode,
  countMatches,
  entryPointOf,
  readsBody,
  type Analysis,
  type Backend,
} from '../../../compiler/exports/for-tools.js';
import { addTo, decodeUtf8, isBytes, ownEntry } from '../../../runtime/index.js';
import type { Trial } from '../../state/state.js';
import { runOf } from './run.js';

export interface RaceResult {
  readonly messages: number;
  readonly matches: number;
  /** Nanoseconds for each message, in the median round. */
  readonly generated: number;
  readonly interpreted: number;
  /** Only for parsing, if each message is or has JSON text that the filter reads. */
  readonly parsed: number | undefined;
}

/** A pass over all the messages, and the count that it must give. */
interface Runner {
  readonly jobs: readonly (() => number)[];
  readonly count: number;
  readonly messages: number;
}

/** The first round only warms up. A browser's clock is coarse, so a round is long. */
const [ROUNDS, ROUND_MILLISECONDS] = [8, 60];

/** Fewer messages are repeated, so that reading the clock costs nothing beside a pass. */
const [LEAST_PER_PASS, MOST_CHARACTERS_PER_PASS] = [5000, 1e6];

export function race(trial: Trial, progress: (fraction: number) => void): RaceResult {
  if (!canGenerateCode())
    throw new Error('This host forbids generated code, so only the interpreter can run here.');
  const run = runOf(trial);
  const groups = new Map<Analysis, unknown[]>();
  for (const [index, { message }] of run.entries.entries()) {
    const examiner = run.examinerAt(index);
    if (examiner) addTo(groups, examiner.analysis, message);
  }
  const messages = [...groups.values()].flat().length;
  if (messages === 0) throw new Error('A race needs a valid filter and at least one message.');
  const matches = run.verdicts.filter((verdict) => verdict === 'match').length;
  const filtering = (backend: Backend): Runner => ({
    jobs: Array.from(groups, ([analysis, some]) =>
      countMatches(entryPointOf(analysis, backend, 'test'), some),
    ),
    count: matches,
    messages,
  });
  const runners = [filtering(BACKENDS.jit), filtering(BACKENDS.interpreter), ...parsing(groups)];
  const repeats = Math.ceil(
    Math.min(LEAST_PER_PASS / messages, MOST_CHARACTERS_PER_PASS / trial.messages.length),
  );
  const times = runners.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    progress(round / ROUNDS);
    runners.forEach((runner, at) => times[at]?.push(timeOfPass(runner, repeats) / runner.messages));
  }
  const [generated = 0, interpreted = 0, parsed] = times.map((each) => median(each.slice(1)));
  return { messages, matches, generated, interpreted, parsed };
}

/** None, unless all the messages have JSON to parse. */
function parsing(groups: ReadonlyMap<Analysis, unknown[]>): Runner[] {
  const texts = [...groups].flatMap(([analysis, some]) =>
    some.map((each) => jsonIn(each, analysis)),
  );
  if (texts.includes(undefined)) return [];
  // A thrown error takes long, and would flatter the filter.
  const whole = (texts as string[]).filter(isJson);
  const job = countMatches((text: string) => JSON.parse(text) !== undefined, whole);
  return whole.length === 0 ? [] : [{ jobs: [job], count: whole.length, messages: whole.length }];
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function jsonIn(message: unknown, { scope: { layout }, folded }: Analysis): string | undefined {
  const ways = layout.isJsonText ? [[]] : readsBody(folded) ? layout.paths.bodyWays : [];
  const found = ways
    .map((keys) => keys.reduce(ownEntry, message))
    .find((each) => each !== undefined);
  if (isBytes(found)) return decodeUtf8(found);
  return typeof found === 'string' ? found : undefined;
}

/** In nanoseconds, over one round. */
function timeOfPass({ jobs, count }: Runner, repeats: number): number {
  const start = performance.now();
  let [passes, found, elapsed] = [0, 0, 0];
  for (; elapsed < ROUND_MILLISECONDS; elapsed = performance.now() - start, passes += repeats)
    for (let again = 0; again < repeats; again++) for (const job of jobs) found += job();
  if (found !== passes * count)
    throw new Error('The answers changed during the race, as they can if a filter reads the time.');
  return (elapsed * 1e6) / passes;
}

function median(values: number[]): number {
  return values.sort((a, b) => a - b)[values.length >> 1] as number;
}
