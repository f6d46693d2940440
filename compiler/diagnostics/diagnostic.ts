import type { Path, Span } from '../tree/span.js';
import type { Advice } from './edit.js';

export type DiagnosticCode =
  // Errors
  | 'syntax'
  | 'empty-filter'
  | 'limit'
  | 'bad-literal'
  | 'unknown-field'
  | 'unknown-property'
  | 'unknown-value'
  | 'unknown-function'
  | 'argument-count'
  | 'bad-argument'
  | 'bad-pattern'
  | 'bad-date'
  | 'type-mismatch'
  | 'null-comparison'
  | 'unbound-parameter'
  | 'bad-parameter'
  | 'bad-structure'
  | 'unsupported-filter'
  | 'bad-setting'
  // Warnings
  | 'hyphenated-name'
  | 'suspicious-name'
  | 'suspicious-pattern'
  | 'suspicious-operation'
  | 'unregistered-function'
  | 'not-in-layout'
  | 'division-by-zero'
  | 'always-fails'
  | 'ignored-part'
  | 'target-refuses'
  | 'target-differs'
  | 'never-matches';

/** What is wrong, where, and what to do about it. */
export interface Problem extends Advice {
  readonly code: DiagnosticCode;
  readonly message: string;
  readonly span: Span;
}

export interface Diagnostic extends Problem {
  readonly severity: 'error' | 'warning';
  /** The line of the filter, with carets under the span. */
  readonly drawing: string;
  /** In a structured filter, the keys and indexes that lead to the entry. The span is in its text. */
  readonly path?: Path;
}

export type { Path };

const BRAND = Symbol.for('filtc.FilterError');

/** The filter's definition is wrong. Thrown by `compile`, never by an evaluation. */
export class FilterError extends Error {
  override readonly name = 'FilterError';
  /** The code of the first diagnostic. */
  readonly code: DiagnosticCode;
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly [Diagnostic, ...Diagnostic[]]) {
    super(diagnostics.map(formatDiagnostic).join('\n'));
    this.code = diagnostics[0].code;
    this.diagnostics = diagnostics;
  }

  // A program may hold two copies of this class, such as one in its bundle and one in a library's.
  static {
    Object.defineProperty(this.prototype, BRAND, { value: true });
    Object.defineProperty(this, Symbol.hasInstance, {
      value(this: unknown, value: unknown): boolean {
        if (this !== FilterError) return Function.prototype[Symbol.hasInstance].call(this, value);
        return typeof value === 'object' && value !== null && BRAND in value;
      },
    });
  }
}

export function formatDiagnostic({ severity, code, message, drawing, hint }: Diagnostic): string {
  const lines = drawing === '' ? [] : drawing.split('\n');
  const details = [...lines, `hint: ${hint}`].map((line) => `  ${line}`);
  return [`${severity}[${code}]: ${message}`, ...details].join('\n');
}
