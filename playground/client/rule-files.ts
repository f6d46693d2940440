/** Tells a file of rules from the schemas and the parameters that are opened with it. */
import { refuseSourceFile } from '../../compiler/exports/for-tools.js';
import { isDeployment, kindOf } from '../state/file-kinds.js';
import { fileNameIn, schemasIn, textOfSchemas } from '../state/file-texts.js';
import type { RuleWork } from '../state/state.js';
import { namesOf, type OpenedFile } from './files.js';

const REFERENCE = /(?:(?<![$\w])schema|\$ref)["']?\s*:\s*["']?([^"'\n#,}]+)/g;

/** Throws if they are not one file of rules at most, with what belongs to it. */
export function ruleWorkIn(
  files: readonly OpenedFile[],
  into: 'rules' | 'olderRules',
  work: RuleWork,
): Partial<RuleWork> {
  for (const { name } of files) refuseSourceFile(name);
  const own = into === 'rules' ? 'schemas' : 'olderSchemas';
  // An older version that comes without a schema has the current one.
  const known = new Map([
    ...schemasIn(work[own] || work.schemas),
    ...files.map(({ name, text }) => [name, text] as const),
  ]);
  const named = new Set([work[into], ...known.values()].flatMap(filesNamedIn));
  const roles = files.map(({ name, text }) => (named.has(name) ? 'schema' : kindOf(name, text)));
  const values = files.filter((_, at) => roles[at] === 'values');
  const rules = files.filter((_, at) => roles[at] !== 'values' && roles[at] !== 'schema');
  for (const some of [rules, values])
    if (some.length > 1)
      throw new Error(
        `${namesOf(some)}: open one file of rules at a time, with its schemas and one file of parameters.`,
      );
  const text = rules[0]?.text;
  // Schemas that come first wait for their rules.
  const schemas =
    text === undefined
      ? [...known].filter(([name]) => name !== values[0]?.name)
      : neededBy(text, known);
  const areValuesStale = into === 'rules' && text !== undefined && !areValuesFor(text, work.values);
  return {
    [own]: textOfSchemas(new Map(schemas)),
    ...(text !== undefined && { [into]: text }),
    ...((values[0] || areValuesStale) && { values: values[0]?.text ?? '' }),
  };
}

/** Whether they may be meant for these rules, as for a new version of a template. */
function areValuesFor(rules: string, values: string): boolean {
  const names = Array.from(
    values.matchAll(/^\s*(?:opt:)?(\w+)[\w.]*\s*=|"(\w+)"\s*:\s*\{\s*"value"/gm),
    ([, name, key]) => name ?? key ?? '',
  );
  return isDeployment(rules) && names.every((name) => rules.includes(name));
}

function filesNamedIn(text: string): string[] {
  return Array.from(text.matchAll(REFERENCE), ([, path = '']) => fileNameIn(path.trim()));
}

function neededBy(rules: string, known: ReadonlyMap<string, string>): [string, string][] {
  const names = new Set(filesNamedIn(rules));
  for (const name of names)
    for (const inner of filesNamedIn(known.get(name) ?? '')) names.add(inner);
  return [...known].filter(([name]) => names.has(name));
}
