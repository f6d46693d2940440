/** How one of a user's filters does on the user's own traffic. */
import { analyse } from '../../analyse.js';
import { generate } from '../../back/emit/jit.js';
import { compile } from '../../compile.js';
import type { FilterDefinition } from '../../front/structured/definition.js';
import { FilterIndex } from '../../matching/filter-index.js';
import { type CompileOptions, scopeOf } from '../../options.js';
import { countMatches } from './count-matches.js';
import { race } from './race.js';

export interface Profile {
  /** Fractions of the messages, which add up to 1. */
  readonly shares: Record<'true' | 'false' | 'unknown' | 'failed', number>;
  readonly compileNanoseconds: number;
  readonly generatedNanoseconds: number;
  readonly interpretedNanoseconds: number;
}

export function profile(
  source: FilterDefinition,
  options: CompileOptions,
  messages: readonly unknown[],
  seconds: number,
): Profile {
  const generated = countMatches(compile(source, { ...options, backend: 'jit' }).test, messages);
  const interpreted = countMatches(
    compile(source, { ...options, backend: 'interpreter' }).test,
    messages,
  );
  const running = race({ generated, interpreted }, messages.length, seconds);
  const compiling = race({ compile: () => compile(source, options) }, 1, seconds);
  return {
    shares: sharesOf(source, options, messages),
    compileNanoseconds: compiling.compile,
    generatedNanoseconds: running.generated,
    interpretedNanoseconds: running.interpreted,
  };
}

function sharesOf(
  source: FilterDefinition,
  options: CompileOptions,
  messages: readonly unknown[],
): Profile['shares'] {
  const { folded, scope } = analyse(source, scopeOf(options));
  const outcomes = messages.map(generate(folded, scope.layout, 'outcome'));
  const share = (counts: (outcome: unknown) => boolean): number =>
    outcomes.filter(counts).length / messages.length;
  return {
    true: share((outcome) => outcome === true),
    false: share((outcome) => outcome === false),
    unknown: share((outcome) => outcome === null),
    failed: share((outcome) => outcome !== null && typeof outcome === 'object'),
  };
}

export interface IndexProfile {
  readonly indexNanoseconds: number;
  readonly loopNanoseconds: number;
  readonly unindexedFilters: number;
  readonly candidatesPerMessage: number;
}

/** All the filters at once: through an index, and one after another. */
export function profileIndex(
  sources: readonly FilterDefinition[],
  options: CompileOptions,
  messages: readonly unknown[],
  seconds: number,
): IndexProfile {
  const index = new FilterIndex<number>(options);
  sources.forEach((source, id) => index.add(id, source));
  const scan = scanOf(sources.map((source) => compile(source, options).test));
  const jobs = {
    index: countMatches((message) => index.match(message).length > 0, messages),
    loop: countMatches((message) => scan(message).length > 0, messages),
  };
  const times = race(jobs, messages.length, seconds);
  const stats = index.stats();
  return {
    indexNanoseconds: times.index,
    loopNanoseconds: times.loop,
    unindexedFilters: stats.unindexedFilters,
    candidatesPerMessage: stats.candidates / stats.messages,
  };
}

/** What `FilterIndex.match` gives, by trying every filter. */
export function scanOf(
  tests: readonly ((message: unknown) => boolean)[],
): (message: unknown) => number[] {
  return (message) => {
    const ids: number[] = [];
    for (let id = 0; id < tests.length; id++) if (tests[id]?.(message)) ids.push(id);
    return ids;
  };
}
