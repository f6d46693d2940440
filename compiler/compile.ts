import { analyse, type Analysis, canonicalText, warningsOf } from './analyse.js';
import type { Backend } from './back/backends.js';
import { listing } from './back/emit/jit.js';
import { explainer, type Explanation } from './back/interpret/explain.js';
import type { Diagnostic } from './diagnostics/diagnostic.js';
import { fieldNames } from './dialects/print.js';
import type { FilterDefinition } from './front/structured/definition.js';
import { backendOf, type CompileOptions, scopeOf } from './options.js';

/** A compiled filter. Its functions need no `this`, and never throw. */
export interface Filter {
  /** Whether the message matches. */
  readonly test: (message: unknown) => boolean;
  /** Null where the answer is unknown, or the filter cannot be applied to the message. */
  readonly evaluate: (message: unknown) => boolean | null;
  /** Why the message does or does not match. For people: it is slow. */
  readonly explain: (message: unknown) => Explanation;
  readonly warnings: readonly Diagnostic[];
  /** The fields that the filter names, in canonical spelling. */
  readonly fields: readonly string[];
  /** The generated JavaScript, for reading. */
  readonly code: string;
  /** Canonical text, with parameters written out, that compiles to the same filter. */
  toString(): string;
}

/** Compiles a filter, or throws a FilterError that says what is wrong with it. */
export function compile(filter: FilterDefinition, options: CompileOptions = {}): Filter {
  const backend = backendOf(options);
  return filterOf(analyse(filter, scopeOf(options)), backend);
}

export function filterOf(analysis: Analysis, backend: Backend): Filter {
  return new CompiledFilter(analysis, backend);
}

/** Most callers only ever use `test`, so the rest is made on first use. */
class CompiledFilter implements Filter {
  readonly test: Filter['test'];
  readonly #analysis: Analysis;
  readonly #backend: Backend;
  #evaluate: Filter['evaluate'] | undefined;
  #explain: Filter['explain'] | undefined;

  constructor(analysis: Analysis, backend: Backend) {
    this.test = backend(analysis.folded, analysis.scope.layout, 'test');
    this.#analysis = analysis;
    this.#backend = backend;
  }

  get evaluate(): Filter['evaluate'] {
    const { folded, scope } = this.#analysis;
    return (this.#evaluate ??= this.#backend(folded, scope.layout, 'evaluate'));
  }

  get explain(): Filter['explain'] {
    const { checked, scope, dialect } = this.#analysis;
    return (this.#explain ??= explainer(checked, scope.layout, dialect));
  }

  get warnings(): readonly Diagnostic[] {
    return warningsOf(this.#analysis);
  }

  get fields(): readonly string[] {
    return fieldNames(this.#analysis.checked, this.#analysis.dialect);
  }

  get code(): string {
    return listing(this.#analysis.folded, this.#analysis.scope.layout);
  }

  toString(): string {
    return canonicalText(this.#analysis);
  }
}
