/** What an index keeps of a filter's definition: the least from which it can be compiled again. */
import { analyse, type Analysis, canonicalText } from '../analyse.js';
import { resolveLimits } from '../diagnostics/limits.js';
import type { Scope } from '../front/check/scope.js';
import { interned } from './shapes/lift.js';

/** Its text, with the options in which it differs from the index. */
export type Source = string | ({ readonly text: string } & Pick<Scope, 'dialect' | 'schema'>);

/** The filter has passed its limits once, and may be longer with its parameters written out. */
const NO_LIMITS = /* @__PURE__ */ resolveLimits({ maxLength: Infinity, maxDepth: Infinity });

/** Values are written into the text, as the caller may change the objects that held them. */
export function sourceOf(analysis: Analysis, ofIndex: Scope): Source {
  const { dialect, schema, params } = analysis.scope;
  const isAsWritten = analysis.plain === undefined && Object.keys(params).length === 0;
  const text = isAsWritten ? analysis.text : interned(canonicalText(analysis));
  return dialect === ofIndex.dialect && schema === ofIndex.schema
    ? text
    : { text, dialect, schema };
}

export function analysisOf(source: Source, ofIndex: Scope): Analysis {
  const { text, ...own } = typeof source === 'string' ? { text: source } : source;
  return analyse(text, { ...ofIndex, ...own, limits: NO_LIMITS, isTextSql: false });
}
