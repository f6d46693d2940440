/** How one of a user's filters does on the user's own traffic. */
import { analyse } from '../analyse.js';
import { compile } from '../compile.js';
import { generate } from '../emit/jit.js';
import { type CompileOptions, scopeOf } from '../options.js';
import type { FilterDefinition } from '../structured/definition.js';
import { countMatches, race } from './race.js';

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
