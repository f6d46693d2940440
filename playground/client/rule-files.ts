/** Tells a file of rules from the schemas and the parameters that are opened with it. */
import { refuseSourceFile } from '../../compiler/exports/for-tools.js';
import { schemasIn, textOfSchemas } from '../state/file-texts.js';
import type { RuleWork } from '../state/state.js';
import { namesOf, type OpenedFile } from './files.js';

const ARM_PARAMETERS = /"\$schema"\s*:\s*"[^"]*deploymentParameters\.json/i;
const REFERENCE = /(?:(?<![$\w])schema|\$ref)["']?\s*:\s*["']?([^"'\n#,}]+)/g;

/** Throws if they are not one file of rules at most, with what belongs to it. */
export function ruleWorkIn(
  files: readonly OpenedFile[],
  into: 'rules' | 'olderRules',
  work: RuleWork,
): Partial<RuleWork> {
  for (const { name } of files) refuseSourceFile(name);
  const known = new Map([
    ...schemasIn(work.schemas),
    ...files.map(({ name, text }) => [name, text] as const),
  ]);
  const named = new Set([work.rules, work.olderRules, ...known.values()].flatMap(filesNamedIn));
  const values = files.filter(({ text }) => ARM_PARAMETERS.test(text));
  const rules = files.filter((file) => !values.includes(file) && !named.has(file.name));
  for (const some of [rules, values])
    if (some.length > 1)
      throw new Error(
        `${namesOf(some)}: open one file of rules at a time, with its schemas and one file of parameters.`,
      );
  const changes = {
    ...(rules[0] && { [into]: rules[0].text }),
    ...(values[0] && { values: values[0].text }),
  };
  const next = { ...work, ...changes };
  return { ...changes, schemas: textOfSchemas(neededBy([next.rules, next.olderRules], known)) };
}

/** A browser does not tell a file's folder, so only its name counts. */
function filesNamedIn(text: string): string[] {
  return Array.from(text.matchAll(REFERENCE), ([, path = '']) =>
    path
      .trim()
      .replace(/.*[/\\]/, '')
      .replaceAll('%20', ' '),
  );
}

function neededBy(
  texts: readonly string[],
  known: ReadonlyMap<string, string>,
): Map<string, string> {
  const names = new Set(texts.flatMap(filesNamedIn));
  for (const name of names)
    for (const inner of filesNamedIn(known.get(name) ?? '')) names.add(inner);
  return new Map([...known].filter(([name]) => names.has(name)));
}
