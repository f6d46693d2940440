import type { LayoutName } from '../compiler/exports/for-tools.js';
import {
  DIALECTS,
  isJsonText,
  parseJson,
  patternInText,
  withFloatsOf,
  type CompileOptions,
  type FilterDefinition,
  type Params,
  type Schema,
} from '../compiler/exports/for-tools.js';

export interface FilterFlags {
  readonly dialect?: CompileOptions['dialect'];
  readonly layout?: CompileOptions['layout'];
  readonly coerce?: readonly string[];
  readonly param?: readonly string[];
  readonly schema?: string;
  readonly pattern?: boolean;
  /** It says whose a bare pattern is. */
  readonly target?: string;
}

const PATTERN_LAYOUTS = new Map<string, LayoutName>([
  ['eventBridge', 'json'],
  ['FilterPolicy', 'sns'],
  ['FilterPolicyScope', 'sns'],
  ['FilterCriteria', 'lambda'],
]);

const FILTER_FLAGS = ['dialect', 'layout', 'coerce', 'schema', 'pattern'] as const;

export function refuseFilterFlags(flags: FilterFlags, path: string): void {
  const flag = FILTER_FLAGS.find((name) => flags[name] !== undefined);
  if (flag) throw new Error(`--${flag} is for a filter given as text. Set it in ${path} instead.`);
}

/** A filter that is given on the command line. One for events reads JSON, unless a layout is named. */
export async function definitionOf(
  argument: string,
  flags: FilterFlags,
): Promise<{ definition: FilterDefinition; options: CompileOptions }> {
  const { schema } = flags;
  const given = {
    ...optionsOf(flags),
    schema:
      schema === undefined
        ? undefined
        : ((await import('../compiler/exports/for-commands.js')).readSchemaFile(schema) as Schema),
  };
  const optionsFor = (key: string | undefined): CompileOptions => ({
    ...given,
    layout: flags.layout ?? usualLayoutOf(key, flags),
  });
  if (!flags.pattern)
    return { definition: argument, options: optionsFor(/^\s*\{\s*"(\w+)"/.exec(argument)?.[1]) };
  const definition = isJsonText(argument)
    ? patternInText(argument, flags.target).definition
    : (await import('./pattern-file.js')).readPattern(argument, flags.target, optionsFor);
  return { definition, options: optionsFor(Object.keys(definition)[0]) };
}

/** `key` is the first of a structured filter. */
function usualLayoutOf(key = '', { dialect }: FilterFlags): LayoutName | undefined {
  const spoken = Object.values(DIALECTS).find(
    (each) => each.usualLayout && (each.name === dialect || each.structuredKey === key),
  );
  return PATTERN_LAYOUTS.get(key) ?? (spoken?.usualLayout as LayoutName | undefined);
}

function optionsOf({ dialect, layout, coerce, param = [] }: FilterFlags): CompileOptions {
  const coercions =
    coerce && (Object.fromEntries(coerce.map(readParam)) as CompileOptions['coerce']);
  return {
    dialect,
    layout,
    coerce: coercions,
    params: Object.fromEntries(param.map(readParam)) as Params,
  };
}

function readParam(binding: string): [string, unknown] {
  const [, name, text] = /^@?([^=]+)=(.*)$/s.exec(binding) ?? [];
  if (name === undefined || text === undefined) {
    throw new Error(`Expected name=value, not "${binding}".`);
  }
  try {
    return [name, withFloatsOf(text, parseJson(text))];
  } catch {
    return [name, text];
  }
}
