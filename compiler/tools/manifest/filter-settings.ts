/** The parts of a config file that define filters, and say how to read them. */
import { isMap, isScalar, type Node } from 'yaml';
import { analyse, warningsOf, type Analysis } from '../../analyse.js';
import { FilterError, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { quote } from '../../diagnostics/quote.js';
import { isJsonSchema } from '../../front/check/schema-sources.js';
import { readProperty } from '../../front/check/schema.js';
import type { Scope } from '../../front/check/scope.js';
import type { FilterDefinition } from '../../front/structured/definition.js';
import { untagged } from '../../front/structured/json-text.js';
import { scopeOf, type CompileOptions } from '../../options.js';
import { diagnosticsAt } from '../portability/diagnostics.js';
import { impliedTarget } from '../portability/index.js';
import type { Target } from '../portability/target.js';
import type { ConfigEntry, ConfigFile } from './config-file.js';
import { offsetOf, type IsComputed } from './diagnostic-offsets.js';
import { editInFile } from './file-edits.js';
import { withFloats } from './written-params.js';
import { blamingComment, warnOfCutValues } from './yaml-comments.js';

export interface DefinedFilter {
  readonly name: string;
  readonly source: FilterDefinition;
  readonly analysis: Analysis;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** Of a Service Bus rule, if the file says, or the bus of an EventBridge rule. */
  readonly topic?: string;
  /** Of a Service Bus rule, if the file says. */
  readonly subscription?: string;
  /** What Service Bus calls it, if its source does not say. */
  readonly ruleName?: string;
  /** The values in it that are known only after deployment. */
  readonly unknowns?: readonly string[];
  /** The rules of its topic that are left out, and so may take any message. */
  readonly undecidedPeers?: readonly string[];
}

type OptionReader = (file: ConfigFile, entry: ConfigEntry) => unknown;

function record(
  file: ConfigFile,
  { value }: ConfigEntry,
  read: (entry: ConfigEntry) => unknown,
): object {
  return Object.fromEntries(file.entries(value).map((entry) => [entry.name, read(entry)]));
}

const OPTION_READERS: Readonly<Record<string, OptionReader>> = {
  dialect: (file, entry) => file.textOf(entry),
  layout: (file, entry) => (isMap(entry.value) ? file.dataOf(entry.value) : file.textOf(entry)),
  coerce: (file, entry) => record(file, entry, (type) => file.textOf(type)),
  params: (file, entry) => record(file, entry, ({ value }) => withFloats(file.dataOf(value))),
  limits: (file, entry) => record(file, entry, (limit) => Number(file.textOf(limit))),
  schema(file, entry) {
    if (isScalar(entry.value)) return schemaBeside(file, entry.value.source ?? '');
    const data = record(file, entry, ({ value }) => file.dataOf(value)) as Record<string, unknown>;
    if (isJsonSchema(data)) return data;
    return record(file, entry, ({ name, key, value }) =>
      file.validated(value ?? key, () => readProperty(name, data[name])) ? data[name] : 'any',
    );
  },
};

function schemaBeside(file: ConfigFile, name: string): unknown {
  if (file.schemaBeside) return file.schemaBeside(name);
  throw new TypeError('No file can be read from here. Write the schema out.');
}

/** Whether a message goes only to the first rule that matches it. */
export function readOrder(file: ConfigFile, settings: ReadonlyMap<string, ConfigEntry>): boolean {
  const entry = settings.get('match');
  const text = entry && file.textOf(entry);
  if (text !== undefined && text !== 'all' && text !== 'first')
    file.error(
      entry?.value,
      `There is no way to match called ${quote(text)}.`,
      'Write `first` or `all`.',
    );
  return text === 'first';
}

export const OPTION_SETTINGS = Object.keys(OPTION_READERS);

/** A bad option is reported and left out. */
export function readOptions(
  file: ConfigFile,
  settings: ReadonlyMap<string, ConfigEntry>,
): CompileOptions {
  const options: CompileOptions = {};
  for (const [name, read] of Object.entries(OPTION_READERS)) {
    const entry = settings.get(name);
    if (entry === undefined) continue;
    file.validated(entry.value ?? entry.key, () => {
      const option = { [name]: read(file, entry) };
      scopeOf({ ...options, ...option });
      Object.assign(options, option);
    });
  }
  return options;
}

/** Undefined after reporting what is wrong with it. */
export function readFilter(
  file: ConfigFile,
  entry: ConfigEntry,
  scope: Scope,
  target?: Target,
): DefinedFilter | undefined {
  const { name, value } = entry;
  const isText = value === undefined || isScalar(value);
  const source = isText
    ? file.textOf(entry)
    : file.validated(value, () => untagged(file.dataOf(value)) as FilterDefinition);
  if (source === undefined || value === undefined) return undefined;
  return defineFilter(file, { name, source, node: value }, scope, target);
}

/** A definition, and where it was read. */
export interface PlacedDefinition {
  readonly name: string;
  readonly source: FilterDefinition;
  readonly node: Node;
  readonly topic?: string;
  readonly subscription?: string;

  /** Whether a string in the file stands for some other text. */
  readonly isComputed?: IsComputed;
}

/** Undefined after reporting what is wrong with it. */
export function defineFilter(
  file: ConfigFile,
  { name, source, node: value, topic, subscription, isComputed }: PlacedDefinition,
  scope: Scope,
  target?: Target,
): DefinedFilter | undefined {
  const report = (found: Diagnostic): void => {
    const { diagnostic, edit } = blamingComment(file, value, found) ?? {
      diagnostic: found,
      edit: editInFile(file, value, found, isComputed),
    };
    file.add(diagnostic, offsetOf(file, value, diagnostic, isComputed), edit);
  };
  try {
    const analysis = analyse(source, scope);
    warnOfCutValues(file, value);
    const judge = target ?? impliedTarget(analysis);
    const judged = judge && diagnosticsAt(judge, source, analysis);
    (judged ?? warningsOf(analysis)).forEach(report);
    if (target && !judged)
      file.error(
        value,
        `${target.name} is checked on text of the ${target.dialect} dialect.`,
        'Check this filter without --target.',
      );
    return { name, source, analysis, file: file.path, ...file.placeOf(value), topic, subscription };
  } catch (error) {
    if (!(error instanceof FilterError)) throw error;
    error.diagnostics.forEach(report);
    return undefined;
  }
}
