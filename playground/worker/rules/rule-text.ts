/** The text of the rules' editor, read as the commands read a file. */
import {
  ConfigError,
  ConfigFile,
  isRoutesFile,
  manifestIn,
  refuseParameters,
  routeRulesIn,
  schemaAt,
  type Finding,
  type RuleFile,
} from '../../../compiler/exports/for-rule-files.js';
import { isJsonText, type Diagnostic } from '../../../compiler/exports/for-tools.js';
import { bytesWithDamage, fileNameIn, schemasIn } from '../../state/file-texts.js';
import { LONGEST_TEXT, ruleSourceOf, type RuleSource } from '../../state/state.js';
import { forPage, withoutFlags } from '../trial/page-words.js';
import { areBareFilters, bareFiltersIn } from './bare-filters.js';
import { shiftedEdit } from './places.js';
import type { ReadRules } from './read-rules.js';

const [RULES, VALUES] = ['the rules', 'the values'];

/** The rules, and their older version. */
const MOST_KEPT = 2;
const kept = new Map<string, ReadRules>();

export function readRules(request: RuleSource): ReadRules {
  const source = ruleSourceOf(request);
  if (source.rules.length > LONGEST_TEXT)
    throw new Error(`The rules are longer than ${LONGEST_TEXT / 1e6} MB.`);

  const key = Object.values(source).join('\0');
  const read = kept.get(key) ?? readAnew(source);
  kept.delete(key);
  kept.set(key, read);
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value as string);
  return read;
}

function readAnew(source: RuleSource): ReadRules {
  const { rules } = source;
  if (rules.trim() === '') return { file: undefined, problems: [], troubles: [] };
  if (areBareFilters(rules)) return bareFiltersIn(source);
  try {
    const file = fileIn(source);
    return { file, ...sorted(rules, file.warnings) };
  } catch (error) {
    if (error instanceof ConfigError) return { file: undefined, ...sorted(rules, error.findings) };
    return { file: undefined, problems: [], troubles: [withoutFlags((error as Error).message)] };
  }
}

function fileIn({ rules, values, schemas }: RuleSource): RuleFile {
  const file = new ConfigFile(RULES, bytesWithDamage(rules), false, (name) =>
    schemaAmong(schemasIn(schemas), name),
  );
  if (isJsonText(values)) {
    file.parameterFiles = [VALUES];
    file.openParameters = () => [new ConfigFile(VALUES, bytesWithDamage(values), true)];
  } else {
    file.params = new Map(
      values
        .split('\n')
        .filter((line) => line.trim())
        .map(nameAndValue),
    );
  }
  if (!isRoutesFile(file)) return manifestIn(file);
  refuseParameters(file);
  return routeRulesIn(file);
}

function nameAndValue(line: string): [string, string] {
  const [, name, value] = /^([^=]+)=(.*)$/.exec(line.trim()) ?? [];
  if (name === undefined || value === undefined)
    throw new Error(`Write each value as \`name=value\`, not as \`${line.trim()}\`.`);
  return [name.trim(), value.trim()];
}

function schemaAmong(files: ReadonlyMap<string, string>, reference: string): unknown {
  const [path = '', pointer] = reference.split(/(?=#)/);

  if (!files.has(fileNameIn(path)))
    throw new TypeError(`Drop ${fileNameIn(path)} on the page too, or write the schema out.`);
  return schemaAt(
    { path, pointer, address: `file:///${encodeURIComponent(fileNameIn(path))}` },
    (address) => {
      const name = fileNameIn(address);
      const text = files.get(name);
      return text === undefined ? undefined : new ConfigFile(name, bytesWithDamage(text));
    },
  );
}

/** A finding has its line and column in its file, but its span is in its own filter, if it has one. */
function sorted(text: string, findings: readonly Finding[]): Omit<ReadRules, 'file'> {
  // The file is read without a byte order mark that was pasted with it.
  const mark = Number(text.startsWith('\uFEFF'));
  const starts = [mark, ...Array.from(text.matchAll(/\n|$/g), ({ index }) => index + 1)];
  const worded = findings.map((finding) => forPage(finding, withoutFlags));
  const placed = (finding: Finding): Diagnostic => {
    const { line, column, span, fileEdit } = finding;
    const start = (starts[line - 1] ?? 0) + column - 1;
    const end = span.end > span.start ? start + span.end - span.start : (starts[line] ?? 0) - 1;
    return { ...finding, span: { start, end }, edit: shiftedEdit(fileEdit, mark) };
  };
  return {
    problems: worded.filter(({ file }) => file === RULES).map(placed),
    troubles: worded
      .filter(({ file }) => file !== RULES)
      .map(({ file, line, message, hint }) => `In ${file}, line ${line}: ${message} ${hint}`),
  };
}
