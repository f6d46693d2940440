/** What the command line and the playground may use of the compiler. None of it is public. */
export { analyse, canonicalText, isSql, warningsOf, type Analysis } from '../analyse.js';
export { catchAllFor, type CatchAll } from '../analysis/review/catch-all.js';
export { changeOf, type Change, type Receiver } from '../analysis/review/change.js';
export * from '../analysis/review/finding.js';
export type { Progress } from '../analysis/review/inquiry.js';
export * from '../analysis/review/review.js';
export { namesOf, sentenceFor } from '../analysis/review/sentences.js';

export type { Found, Solver } from '../analysis/solver.js';
export { BACKENDS, type Backend } from '../back/backends.js';
export { canGenerateCode } from '../back/emit/jit.js';
export { layoutFor, opening, type Layout } from '../back/emit/layout.js';
export type { ClauseTree } from '../back/interpret/clause-tree.js';
export { Evaluation } from '../back/interpret/evaluation.js';
export { originsOf, type Origin } from '../back/interpret/explain-clauses.js';
export {
  obstaclesTo,
  type ClauseExplanation,
  type Explanation,
} from '../back/interpret/explain.js';
export { Narrator } from '../back/interpret/narrator.js';
export { spellBriefly } from '../back/interpret/value-words.js';
export { LAYOUTS, type LayoutName } from '../back/layouts/index.js';
export { coercionStep } from '../back/layouts/objects/coercions.js';
export { type MessageLayout } from '../back/layouts/objects/message-layout.js';
export { entryPointOf, explainedOf, explainerOf, listingOf } from '../compile.js';
export { FilterError, formatDiagnostic, type Diagnostic } from '../diagnostics/diagnostic.js';
export { DEFAULT_LIMITS } from '../diagnostics/limits.js';
export { suggestion } from '../diagnostics/nearest.js';
export { oneOf, printable, quote } from '../diagnostics/quote.js';
export { withoutPath } from '../diagnostics/reporter.js';
export type { Dialect } from '../dialects/dialect.js';
export { DIALECTS, type DialectName } from '../dialects/index.js';
export { print } from '../dialects/print.js';
export { complete } from '../editor/complete.js';
export { completePattern } from '../editor/complete-pattern.js';
export { JsonSpans } from '../editor/json-spans.js';
export type { Completion } from '../editor/offer.js';
export { schemaSeenIn } from '../editor/seen-fields.js';
export { examine, inOrder, placedInJson } from '../editor/validate.js';
export type { JsonSchema, Schema } from '../front/check/schema.js';
export type { Scope } from '../front/check/scope.js';
export { lexemesOf, type Lexeme } from '../front/parse/lexemes.js';
export type { FilterDefinition } from '../front/structured/definition.js';
export { fromJsonText, isJsonText, toJsonText } from '../front/structured/json-text.js';
export { membersOf, parseInOrder } from '../front/structured/ordered-json.js';
export { choose, scopeOf, type CompileOptions, type Params } from '../options.js';
export { encodingOf } from '../tools/manifest/encoding.js';
export { refuseSourceFile } from '../tools/manifest/source-files.js';
export * from '../tools/manifest/wrapped-pattern.js';
export { paramsText, withFloatsOf } from '../tools/manifest/written-params.js';
export { parseJson } from '../tools/messages/json.js';
export { MisplacedProperties } from '../tools/messages/misplaced-properties.js';
export { arePlainRecords, arePolledRecords } from '../tools/messages/plain-records.js';
export { readAmong, readRecord, standsAsItIs } from '../tools/messages/read-record.js';
export * from '../tools/messages/record-shape.js';
export { RecordSplitter, type JsonRecord } from '../tools/messages/record-splitter.js';
export { UnseenFields } from '../tools/messages/unseen-fields.js';
export * from '../tools/messages/verdicts.js';
export { diagnosticsAt } from '../tools/portability/diagnostics.js';
export { AWS_TARGETS, impliedTarget, TARGETS } from '../tools/portability/index.js';
export type { Target } from '../tools/portability/target.js';
export { countMatches } from '../tools/timing/count-matches.js';
export { duration, table } from '../tools/timing/table.js';
export * from '../tree/expression.js';
export { isJsonObject, type JsonObject } from '../tree/json-values.js';
export { SECTION_LETTERS } from '../tree/sections.js';
export type { Path, Span } from '../tree/span.js';
