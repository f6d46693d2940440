export { confirmFilters } from './links/confirm.js';
export { type FilterSet, fromFilterSet } from './links/read-filter-set.js';
export { toFilterSet } from './links/write-filter-set.js';
