export type { Schema } from './check/schema.js';
export { compile, type Filter } from './compile.js';
export { type Diagnostic, FilterError } from './diagnostics/diagnostic.js';
export type { Explanation } from './interpret/explain.js';
export type { CompileOptions } from './options.js';
export type { FilterDefinition } from './structured/definition.js';
export { FilterIndex } from './index/filter-index.js';
export type { CustomLayout } from './layouts/object-shape.js';
