/** What `match` and `explain` run: one filter, or those of a manifest or routes file. */
import { existsSync } from 'node:fs';
import {
  analyse,
  arePlainRecords,
  arePolledRecords,
  formatDiagnostic,
  forRecords,
  oneOf,
  onRecords,
  quote,
  scopeOf,
  suggestion,
  warningsOf,
  type Analysis,
  type CompileOptions,
  type LayoutName,
} from '../compiler/exports/for-tools.js';
import { definitionOf, refuseFilterFlags, type FilterFlags } from './filter-flags.js';
import type { Records } from './messages/records.js';

export interface SubjectFlags extends FilterFlags {
  readonly filter?: readonly string[];
}

export interface SubjectFilter {
  /** Undefined for a filter from the command line. */
  readonly name: string | undefined;
  readonly analysis: Analysis;
}

export interface Subject {
  readonly filters: readonly SubjectFilter[];
  /** For the subscriptions that have no rule: one that takes everything. */
  readonly implied?: readonly SubjectFilter[];
  /** As they were given: the layout may be `wire`. */
  readonly options: CompileOptions;
  /** Whether the output must say which filter it speaks of. */
  readonly showsNames: boolean;
  /** Whether a message goes only to the first filter that matches it. */
  readonly isOrdered?: boolean;
}

const MOST_NAMES_SHOWN = 20;

const SIGN_OF_FILTER = /[\s=<>()'"]/;

/** A missing file counts too, so that a slip in its path is not run as a filter. */
export function namesFile(argument: string): boolean {
  if (!/\.(ya?ml|jsonc?|template|tfstate|tf|bicep)$/i.test(argument)) return false;
  // `page.template` may well be a field.
  return (
    existsSync(argument) || (/\.(ya?ml|jsonc?)$/i.test(argument) && !SIGN_OF_FILTER.test(argument))
  );
}

/** Prints the warnings, and throws the errors. The records may show a layout that the flags do not name. */
export async function readSubject(
  argument: string,
  flags: SubjectFlags,
  records: Records,
): Promise<Subject> {
  if (!flags.pattern && namesFile(argument)) return readFile(argument, flags);
  if (flags.filter) throw new Error('--filter chooses among the filters of a manifest.');
  const { definition, options: given } = await definitionOf(argument, flags);
  const asGiven = analyse(definition, forRecords(scopeOf(given)));
  const layout = flags.layout ? undefined : await layoutShownBy(records, asGiven, given);
  const options = layout ? { ...given, layout } : given;
  const analysis = layout ? analyse(definition, scopeOf(options)) : asGiven;
  for (const warning of warningsOf(analysis)) console.error(formatDiagnostic(warning));
  return { filters: [{ name: undefined, analysis }], options, showsNames: false };
}

async function layoutShownBy(
  records: Records,
  analysis: Analysis,
  { layout }: CompileOptions,
): Promise<LayoutName | undefined> {
  if (layout === undefined)
    return (await arePlainRecords(analysis, () => records.peek())) ? 'json' : undefined;
  return layout === 'json' && (await arePolledRecords(analysis, () => records.peek()))
    ? 'lambda'
    : undefined;
}

async function readFile(path: string, flags: SubjectFlags): Promise<Subject> {
  refuseFilterFlags(flags, path);
  // YAML takes long to load, which a filter on the command line need not wait for.
  const { readRuleFile, readyToRun, requireValues } = await import('./rule-file.js');
  const {
    filters: defined,
    implied,
    options,
    isOrdered,
  } = await readyToRun(readRuleFile(path, flags.param));
  if (defined.length === 0)
    throw new Error(`${path} has no rule that can be run. Give what is missing with -p.`);
  const byName = new Map(defined.map((each) => [each.name, each]));
  const names = [...byName.keys()];
  const filters = [...new Set(flags.filter ?? names)].map((name) => {
    const filter = byName.get(name);
    if (filter) {
      requireValues([filter]);
      return { ...filter, analysis: onRecords(filter.source, filter.analysis) };
    }
    const hint = suggestion(name, names, `Use ${oneOf(names.slice(0, MOST_NAMES_SHOWN))}.`);
    throw new Error(`${path} has no filter ${quote(name)}. ${hint}`);
  });
  return {
    filters,
    implied: flags.filter ? undefined : implied,
    options,
    showsNames: flags.filter?.length !== 1,
    isOrdered: isOrdered && !flags.filter,
  };
}
