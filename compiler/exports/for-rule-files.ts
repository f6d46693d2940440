/** Reading a file of rules. It is a door apart, as YAML takes long to load. */
export {
  ConfigError,
  ConfigFile,
  formatFinding,
  type Finding,
} from '../tools/manifest/config-file.js';
export type { DefinedFilter } from '../tools/manifest/filter-settings.js';
export { readCases, type TestCase } from '../tools/manifest/test-cases.js';
export * from '../tools/manifest/file-changes.js';
export { manifestIn, refuseParameters } from '../tools/manifest/manifest-contents.js';
export { isRoutesFile, routeRulesIn } from '../tools/manifest/routes-contents.js';
export { schemaAt } from '../tools/manifest/schema-links.js';
export {
  forReview,
  groupsOf,
  requireValues,
  type FileRule,
  type RuleFile,
  type RuleGroup,
} from '../tools/manifest/rule-file.js';
export { Subscriptions } from '../tools/messages/subscriptions.js';
