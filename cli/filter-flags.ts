import { compile, type Filter } from '../compiler/compile.js';
import { formatDiagnostic } from '../compiler/diagnostics/diagnostic.js';
import type { CompileOptions, Params } from '../compiler/options.js';
import { parseJson } from './messages/json.js';

export interface FilterFlags {
  readonly dialect?: CompileOptions['dialect'];
  readonly layout?: 'rhea' | 'flat';
  readonly param?: readonly string[];
}

export function optionsOf({ dialect, layout, param = [] }: FilterFlags): CompileOptions {
  return { dialect, layout, params: Object.fromEntries(param.map(readParam)) as Params };
}

export function compileAndWarn(text: string, flags: FilterFlags): Filter {
  const filter = compile(text, optionsOf(flags));
  for (const warning of filter.warnings) console.error(formatDiagnostic(warning));
  return filter;
}

function readParam(binding: string): [string, unknown] {
  const [, name, text] = /^@?([^=]+)=(.*)$/s.exec(binding) ?? [];
  if (name === undefined || text === undefined) {
    throw new Error(`--param needs name=value, not "${binding}".`);
  }
  try {
    return [name, parseJson(text)];
  } catch {
    return [name, text];
  }
}
