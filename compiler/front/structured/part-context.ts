import { fromHost, isHostMap, Opaque } from '../../../runtime/index.js';
import {
  type Diagnostic,
  FilterError,
  type Path,
  type Problem,
} from '../../diagnostics/diagnostic.js';
import { type Advice, adviceOf } from '../../diagnostics/edit.js';
import { tooDeep, tooLong } from '../../diagnostics/limits.js';
import { Reporter } from '../../diagnostics/reporter.js';
import { MOST_DIAGNOSTICS, Warnings } from '../../diagnostics/warnings.js';
import type { Action } from '../../tree/action.js';
import { NO_SPAN } from '../../tree/span.js';
import type { Scope } from '../check/scope.js';
import type { Parse } from '../parse/parse.js';
import { BROKEN, type Lowered } from './lowered.js';
import { membersOf } from './ordered-json.js';

interface Progress {
  readonly errors: Diagnostic[];
  readonly warnings: Warnings;
  length: number;
  /** Those of its Service Bus rules. */
  readonly actions: Action[];
}

/** Where in a structured filter a part lies. The whole filter shares one list of faults and one set of limits. */
export class PartContext {
  private constructor(
    readonly scope: Scope,
    readonly parse: Parse,
    private readonly progress: Progress,
    readonly path: Path,
    readonly depth: number,
  ) {}

  static root(scope: Scope, parse: Parse, warnings = new Warnings()): PartContext {
    return new PartContext(scope, parse, { errors: [], warnings, length: 0, actions: [] }, [], 0);
  }

  /** For a part that is lowered once more: its faults have been reported, and its length counted. */
  get again(): PartContext {
    const progress = { errors: [], warnings: new Warnings(), length: 0, actions: [] };
    return new PartContext(this.scope, this.parse, progress, this.path, this.depth);
  }

  get length(): number {
    return this.progress.length;
  }

  get actions(): Action[] {
    return this.progress.actions;
  }

  /** Every part costs some length, so a cyclic or endlessly shared structure meets a limit too. */
  at(key: string | number, deeper = 0): PartContext {
    const context = new PartContext(
      this.scope,
      this.parse,
      this.progress,
      [...this.path, key],
      this.depth + deeper,
    );
    if (context.depth > this.scope.limits.maxDepth) context.refuseAsTooDeep();
    context.spend(typeof key === 'string' ? key.length + 1 : 1);
    return context;
  }

  refuseAsTooDeep(): never {
    return this.fatal(tooDeep(this.scope.limits, NO_SPAN));
  }

  get hasErrors(): boolean {
    return this.progress.errors.length > 0;
  }

  spend(length: number): void {
    const { limits } = this.scope;
    this.progress.length += length;
    if (this.progress.length > limits.maxLength)
      this.fatal(tooLong(this.progress.length, limits, NO_SPAN));
  }

  error(code: Problem['code'], message: string, advice: string | Advice): Lowered {
    return this.report({ code, message, ...adviceOf(advice), span: NO_SPAN });
  }

  report(problem: Problem): Lowered {
    this.inText('', (reporter) => reporter.error(problem));
    return BROKEN;
  }

  warn(problem: Problem): void {
    this.inText('', (reporter) => reporter.warn(problem));
  }

  /** Works on a text that lies here, and takes over its diagnostics. */
  inText<Result>(text: string, work: (reporter: Reporter) => Result): Result | undefined {
    const { errors, warnings } = this.progress;
    const reporter = new Reporter(text, this.path);
    warnings.addLater(() => reporter.warnings);
    try {
      const result = work(reporter);
      reporter.throwErrors();
      return result;
    } catch (error) {
      if (!(error instanceof FilterError) || error.code === 'limit') throw error;
      errors.push(...error.diagnostics.slice(0, MOST_DIAGNOSTICS - errors.length));
      if (errors.length === MOST_DIAGNOSTICS) this.finish();
      return undefined;
    }
  }

  /** Throws the errors, or gives the warnings. */
  finish(): Warnings {
    const [first, ...rest] = this.progress.errors;
    if (first) throw new FilterError([first, ...rest]);
    return this.progress.warnings;
  }

  /** The entries of a plain object, a Map or rhea's map. Undefined after reporting anything else. */
  entriesOf(raw: unknown, hint: string): [string, unknown][] | undefined {
    const value = fromHost(raw);
    const map = value instanceof Opaque && value.kind === 'map' ? value.contents() : undefined;
    const entries = map ? membersOf(map) : undefined;
    const isPlain =
      (map && isHostMap(map)) || Object.prototype.toString.call(map) === '[object Object]';
    if (isPlain && entries?.every(([key]) => typeof key === 'string')) return entries;
    this.error('bad-structure', 'Expected a map with text for keys.', hint);
    return undefined;
  }

  fatal(problem: Problem): never {
    throw new Reporter('', this.path).fatal(problem);
  }
}
