/** All that needs YAML and the solver. They load together. */
export { compareRules } from './changes.js';
export { deliveries } from './deliveries.js';
export { checkRules } from './rule-check.js';
export { reviewRules } from './rule-review.js';
