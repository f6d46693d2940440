/** A file of example messages, each with the rules that are to get it. */
import { isMap, isScalar, isSeq, type Node } from 'yaml';
import { suggestion } from '../../diagnostics/nearest.js';
import { oneOf, quote } from '../../diagnostics/quote.js';
import type { ConfigEntry, ConfigFile } from './config-file.js';
import type { RuleFile } from './rule-file.js';

export interface TestCase<Message> {
  readonly name: string | undefined;
  /** What `read` made of it. */
  readonly message: Message;
  readonly expected: readonly string[];
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

const SHAPE = 'Write each as `- { name: …, message: { … }, expect: [rule, …] }`.';
const MOST_NAMES_SHOWN = 12;

/** `read` takes a message's JSON text, and throws a TypeError at a bad one. Throws a ConfigError with all that is wrong. */
export function readCases<Message>(
  file: ConfigFile,
  { filters, isOrdered }: RuleFile,
  read: (json: string) => Message,
): TestCase<Message>[] {
  const items = file.items(file.root);
  if (items === undefined) file.error(file.root, 'The file holds no list of cases.', SHAPE);
  const known = new Set(filters.map(({ name }) => name));
  const cases = (items ?? []).flatMap((node): TestCase<Message | undefined>[] => {
    if (!isMap(node)) {
      file.error(node ?? file.root, 'A case is a map.', SHAPE);
      return [];
    }
    const parts = file.named(file.entries(node), ['name', 'message', 'expect']);
    const [name, message, expect] = [
      parts.get('name'),
      parts.get('message')?.value,
      parts.get('expect'),
    ];
    if (message === undefined) file.error(node, 'This case has no `message`.', SHAPE);
    if (expect?.value === undefined)
      file.error(
        expect?.key ?? node,
        'This case has no `expect`.',
        'For a message that no rule is to get, write `expect: []`.',
      );
    const expected = expect?.value ? expectedIn(file, expect, known) : [];
    if (isOrdered && new Set(expected).size > 1)
      file.error(
        expect?.value,
        'Under `match: first`, a message goes to one rule at most.',
        'Name the first that matches.',
      );
    return [
      {
        name: name && file.textOf(name),
        message:
          message &&
          file.validated(
            message,
            () => read(textOfMessage(file, message)),
            'Write it as JSON can hold it, in the layout of the rules.',
          ),
        expected,
        file: file.path,
        ...file.placeOf(node),
      },
    ];
  });
  file.throwErrors();
  return cases as TestCase<Message>[];
}

/** One name needs no list around it. */
function expectedIn(file: ConfigFile, entry: ConfigEntry, known: ReadonlySet<string>): string[] {
  return (file.items(entry.value) ?? [entry.value]).flatMap((value) => {
    const name = file.textOf({ ...entry, value });
    if (name === undefined || known.has(name)) return name ?? [];
    const hint = suggestion(
      name,
      known,
      `Use ${oneOf([...known].slice(0, MOST_NAMES_SHOWN).map(quote))}.`,
    );
    file.error(value, `There is no rule ${quote(name)}.`, hint);
    return [];
  });
}

/** A string holds the JSON itself. */
function textOfMessage(file: ConfigFile, message: Node): string {
  if (isScalar(message) && typeof message.value === 'string') return message.value;
  // This refuses repeated keys, and aliases that multiply beyond reason.
  file.dataOf(message);
  return jsonOf(file, message);
}

function jsonOf(file: ConfigFile, node: Node | undefined): string {
  if (isSeq(node))
    return `[${file
      .items(node)
      ?.map((item) => jsonOf(file, item))
      .join()}]`;
  if (isMap(node))
    return `{${file
      .entries(node)
      .map(({ name, value }) => `${JSON.stringify(name)}:${jsonOf(file, value)}`)
      .join()}}`;
  const { value = null, source = '' } = isScalar(node) ? node : {};
  if (typeof value !== 'number' && typeof value !== 'bigint') return JSON.stringify(value);
  // A number stays as it was written, as `2.0` is not `2` to every dialect.
  if (/^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i.test(source)) return source;
  if (/^[+-]?0\d/.test(source) || !Number.isFinite(Number(value)))
    throw new TypeError(`${quote(source)} is no number in JSON. If it is text, put it in quotes.`);
  return String(value);
}
