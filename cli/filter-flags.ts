import { analyse } from '../compiler/analyse.js';
import { compile, type Filter } from '../compiler/compile.js';
import { formatDiagnostic } from '../compiler/diagnostics/diagnostic.js';
import { type CompileOptions, type Params, scopeOf } from '../compiler/options.js';
import { parseJson } from './messages/json.js';
import { type Expectation, expectationOf } from './messages/record-shape.js';

export interface FilterFlags {
  readonly dialect?: CompileOptions['dialect'];
  readonly layout?: CompileOptions['layout'];
  readonly coerce?: readonly string[];
  readonly param?: readonly string[];
}

export function optionsOf({ dialect, layout, coerce, param = [] }: FilterFlags): CompileOptions {
  const coercions =
    coerce && (Object.fromEntries(coerce.map(readParam)) as CompileOptions['coerce']);
  return {
    dialect,
    layout,
    coerce: coercions,
    params: Object.fromEntries(param.map(readParam)) as Params,
  };
}

/** For messages in JSON, which have the shape of rhea's whether or not they will travel as bytes. */
export function compileForJson(
  text: string,
  flags: FilterFlags,
): { filter: Filter; expectation: Expectation } {
  const options = optionsOf({ ...flags, layout: flags.layout === 'wire' ? 'rhea' : flags.layout });
  const filter = compile(text, options);
  for (const warning of filter.warnings) console.error(formatDiagnostic(warning));
  return { filter, expectation: expectationOf([analyse(text, scopeOf(options))]) };
}

function readParam(binding: string): [string, unknown] {
  const [, name, text] = /^@?([^=]+)=(.*)$/s.exec(binding) ?? [];
  if (name === undefined || text === undefined) {
    throw new Error(`Expected name=value, not "${binding}".`);
  }
  try {
    return [name, parseJson(text)];
  } catch {
    return [name, text];
  }
}
