import {
  routeRulesIn,
  type ConfigFile,
  type RuleFile,
} from '../../compiler/exports/for-rule-files.js';
import { selectorScope } from '../links/selector-options.js';
import { connectionOptionsOf } from './broker-url.js';
import type { RouterOptions } from './router.js';
import { loopProblem } from './routes.js';

export interface RoutesFile extends RuleFile {
  readonly router: RouterOptions;
}

/** Throws a ConfigError with everything that is wrong in the file. */
export function routesIn(file: ConfigFile): RoutesFile {
  const { routing, ...rules } = routeRulesIn(file, (settings, entries, destinations) => {
    const { url, from, unmatched, failed } = settings;
    if (url !== undefined)
      file.validated(entries.get('url')?.value, () => connectionOptionsOf(url));
    file.validated(entries.get('limits')?.value, () => selectorScope(settings));
    if (from !== undefined && [unmatched, failed, ...destinations].includes(from))
      file.error(entries.get('from')?.value, loopProblem(from), 'Route to other addresses.');
  });
  const routes = new Map(rules.filters.map(({ name, source }) => [name, source]));
  const router = { ...routing, match: rules.isOrdered ? 'first' : 'all', routes };
  return { ...rules, router: router as RouterOptions };
}
