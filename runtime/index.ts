/** All that a running predicate may call. Emitted modules inline these, so no two share a name. */
export * from './arithmetic.js';
export * from './bytes.js';
export * from './code-points.js';
export * from './compare.js';
export * from './dates.js';
export * from './host-values.js';
export * from './jms-headers.js';
export * from './like.js';
export * from './logic.js';
export * from './numbers.js';
export * from './rhea-values.js';
export * from './rhea-wrappers.js';
export * from './rules.js';
export * from './text-functions.js';
export * from './value-set.js';
export * from './values.js';
export * from './vendor-functions.js';
