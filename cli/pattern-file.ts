/** The file that `--pattern` names. It may be JSON or YAML. */
import { openConfig } from '../compiler/exports/for-commands.js';
import {
  analyse,
  DEFAULT_LIMITS,
  FilterError,
  scopeOf,
  unwrapped,
  type CompileOptions,
  type Unwrapped,
} from '../compiler/exports/for-tools.js';

/** In bytes: room for the longest pattern in UTF-16, with indentation. Reading YAML takes far more memory than the text. */
const LARGEST_PATTERN_FILE = 4 * DEFAULT_LIMITS.maxLength;

/** Throws each fault of the pattern with its place in the file. `optionsFor` takes the definition's first key. */
export function readPattern(
  path: string,
  target: string | undefined,
  optionsFor: (key: string | undefined) => CompileOptions,
): Unwrapped['definition'] {
  const file = openConfig(path, { mostBytes: LARGEST_PATTERN_FILE });
  const data = file.validated(file.root, () => file.orderedDataOf(file.root));
  file.throwErrors();
  const { definition, pathOf } = unwrapped(data, path, target);
  try {
    analyse(definition, scopeOf(optionsFor(Object.keys(definition)[0])));
  } catch (error) {
    if (!(error instanceof FilterError) || file.root === undefined) throw error;
    for (const diagnostic of error.diagnostics)
      file.add(diagnostic, file.follow(file.root, pathOf(diagnostic.path ?? [])).range?.[0] ?? 0);
    file.throwErrors();
  }
  return definition;
}
