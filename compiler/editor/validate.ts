import { parse as parseJson } from 'lossless-json';
import { analyse, type Analysis, isSql, warningsOf } from '../analyse.js';
import { type Diagnostic, FilterError } from '../diagnostics/diagnostic.js';
import { draw } from '../diagnostics/drawing.js';
import { type Edit, uncorrected } from '../diagnostics/edit.js';
import { Warnings } from '../diagnostics/warnings.js';
import type { Scope } from '../front/check/scope.js';
import { parseLeniently } from '../front/parse/recovery.js';
import type { FilterDefinition } from '../front/structured/definition.js';
import { backendOf, type CompileOptions, scopeOf } from '../options.js';
import type { Span } from '../tree/span.js';
import { changeOf, editInJson } from './json-edits.js';
import { JsonSpans } from './json-spans.js';

/**
 * A filter's errors and warnings. For text, each span lies in that text, and they come in its order.
 * Throws only for a bad option.
 */
export function validate(filter: FilterDefinition, options: CompileOptions = {}): Diagnostic[] {
  backendOf(options);
  const scope = scopeOf(options);
  const { diagnostics } = examine(filter, scope);
  if (typeof filter === 'string' && !isSql(filter, scope))
    return inOrder(placedInJson(diagnostics, filter));
  const plain = diagnostics.map((each) => withEdit(each, each.edit));
  return typeof filter === 'string' ? inOrder(plain) : plain;
}

/** As plain data, which a server can send on as JSON. */
function withEdit(diagnostic: Diagnostic, edit: Edit | undefined): Diagnostic {
  return { ...uncorrected(diagnostic), ...(edit && { edit: { ...edit } }) };
}

export interface Examination {
  /** Undefined if there is an error. */
  readonly analysis?: Analysis;
  readonly diagnostics: Diagnostic[];
}

export function examine(filter: unknown, scope: Scope): Examination {
  const warnings = new Warnings();
  try {
    const analysis = analyse(filter, scope, parseLeniently, warnings);
    return { analysis, diagnostics: warningsOf(analysis) };
  } catch (error) {
    if (!(error instanceof FilterError)) throw error;
    return { diagnostics: [...error.diagnostics, ...warnings] };
  }
}

export function inOrder(diagnostics: Diagnostic[]): Diagnostic[] {
  return diagnostics.sort((a, b) => a.span.start - b.span.start);
}

/** Moves each span and edit from the entry at its path to the JSON of the part that lies `depth` keys deep. */
export function placedInJson(diagnostics: Diagnostic[], text: string, depth = 0): Diagnostic[] {
  if (diagnostics.length === 0) return diagnostics;
  const whole = { start: 0, end: text.length };
  const isLimit = diagnostics.some(({ code }) => code === 'limit');
  const fault = isLimit
    ? whole
    : faultIn(text, diagnostics.some(({ code, path }) => code !== 'syntax' || path) || depth > 0);
  const spans = fault ? undefined : new JsonSpans(text);
  return diagnostics.map((diagnostic) => {
    const { path = [], drawing } = diagnostic;
    const inText = drawing === '' ? undefined : diagnostic.span;
    const span = fault ?? (spans as JsonSpans).spanOf(path.slice(depth), inText);
    const change = changeOf(diagnostic);
    const edit = spans && change && editInJson(spans, change, depth);
    return { ...withEdit(diagnostic, edit), span, drawing: draw(text, span) };
  });
}

/** Engines word their errors as they like, but this parser always names the position. */
function faultIn(text: string, mayRepeatKeys: boolean): Span | undefined {
  try {
    parseJson(text, null, mayRepeatKeys ? { onDuplicateKey: () => undefined } : {});
    return undefined;
  } catch (error) {
    const position = /at position (\d+)$/.exec((error as Error).message)?.[1];
    const start = Math.min(Number(position ?? 0), text.length);
    return { start, end: position ? Math.min(start + 1, text.length) : text.length };
  }
}
