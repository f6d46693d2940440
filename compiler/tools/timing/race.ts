/** Timing, on benchmark.js. */
import Benchmark from 'benchmark';

/** Does a batch of work. What it returns keeps the engine from skipping that work. */
export type Job = () => unknown;

const ROUNDS = 5;
const SAMPLE_SECONDS = 0.005;

/**
 * Nanoseconds for each of a job's `operations`. The jobs take turns, so that a busy spell on the
 * machine slows them all, and noise only ever adds time, so the figure is the lower quartile.
 */
export function race<Name extends string>(
  jobs: Readonly<Record<Name, Job>>,
  operations: number,
  secondsEach: number,
): Record<Name, number> {
  const runners = Object.entries<Job>(jobs).map(([name, job]) => ({
    name,
    job,
    samples: [] as number[],
  }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { job, samples } of runners) samples.push(...sample(job, secondsEach / ROUNDS));
  }
  const times = runners.map(({ name, samples }) => [
    name,
    (lowerQuartile(samples) * 1e9) / operations,
  ]);
  return Object.fromEntries(times) as Record<Name, number>;
}

function sample(job: Job, seconds: number): number[] {
  // benchmark.js pastes a function's source into a loop of its own, unless the function is bound.
  const benchmark = new Benchmark(job.bind(null), {
    minTime: SAMPLE_SECONDS,
    maxTime: seconds,
    minSamples: 2,
  });
  benchmark.run();
  if (benchmark.error as Error | undefined) throw benchmark.error;
  return benchmark.stats.sample as number[];
}

function lowerQuartile(samples: number[]): number {
  return samples.sort((a, b) => a - b)[Math.floor(samples.length / 4)] as number;
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}
