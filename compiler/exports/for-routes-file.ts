/** The reading of config files, apart from the rest so that only the router loads YAML. */
export type { Finding } from '../tools/manifest/config-file.js';
export { openConfig } from '../tools/manifest/open-config.js';
export { type DefinedFilter, readFilter, readOptions } from '../tools/manifest/filter-settings.js';
