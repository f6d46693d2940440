/** What a routes file says. */
import { scopeOf, type CompileOptions } from '../../options.js';
import type { ConfigEntry, ConfigFile } from './config-file.js';
import { readFilter, readOptions, readOrder } from './filter-settings.js';
import type { RuleFile } from './rule-file.js';

/** A file that names no version is of version 1. */
const FORMAT_VERSION = 1;

const COUNTS = ['prefetch', 'maxLinks', 'attempts', 'maxPasses'];
const REQUIRED = ['url', 'from', 'routes', 'unmatched'];
export const ROUTES_SETTINGS = [
  ...REQUIRED,
  'match',
  'failed',
  ...COUNTS,
  'dialect',
  'params',
  'schema',
  'limits',
];

/** Whether a file is meant as a routes file, and not as a manifest. */
export function isRoutesFile(file: ConfigFile): boolean {
  return !file.hasSetting('filters') && REQUIRED.some((name) => file.hasSetting(name));
}

/** All that is no rule, under the names of the router's options. */
export interface RoutingSettings extends CompileOptions {
  readonly url?: string;
  readonly from?: string;
  readonly unmatched?: string;
  readonly failed?: string;
}

/** Reports what only a router can tell. */
type Check = (
  routing: RoutingSettings,
  entries: ReadonlyMap<string, ConfigEntry>,
  destinations: readonly string[],
) => void;

/** Throws a ConfigError with everything that is wrong in the file. */
export function routeRulesIn(
  file: ConfigFile,
  check?: Check,
): RuleFile & { readonly routing: RoutingSettings } {
  const settings = file.settings(ROUTES_SETTINGS, FORMAT_VERSION);
  for (const name of REQUIRED.filter((each) => settings.get(each)?.value === undefined)) {
    const hint =
      name === 'unmatched'
        ? 'Give an address for the messages that no route wants, or the word drop.'
        : `Add \`${name}\`.`;
    file.error(settings.get(name)?.key, `The setting \`${name}\` is missing.`, hint);
  }
  const textOf = (name: string): string | undefined => {
    const entry = settings.get(name);
    return entry?.value && file.textOf(entry);
  };
  const [url, from, unmatched, failed] = ['url', 'from', 'unmatched', 'failed'].map(textOf);
  const counts = COUNTS.filter((name) => settings.has(name)).map((name) => {
    const count = Number(textOf(name));
    if (!Number.isInteger(count) || count < 1)
      file.error(
        settings.get(name)?.key,
        `\`${name}\` is no count.`,
        'Write a whole number, 1 or more.',
      );
    return [name, count] as const;
  });
  const given = readOptions(file, settings);
  const routing = { ...given, ...Object.fromEntries(counts), url, from, unmatched, failed };
  const routes = file.entries(settings.get('routes')?.value);
  check?.(
    routing,
    settings,
    routes.map(({ name }) => name),
  );
  const options = { ...given, layout: 'wire', coerce: undefined } as const;
  const scope = scopeOf(options);
  const filters = routes.flatMap((entry) => readFilter(file, entry, scope) ?? []);
  const isOrdered = readOrder(file, settings);
  file.throwErrors();
  const { path, findings: warnings } = file;
  return { path, noun: 'route', options, scope, filters, isOrdered, warnings, routing };
}
