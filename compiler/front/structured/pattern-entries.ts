/** Reads an EventBridge pattern as AWS does: as a row of tests on whole paths, and of `$or`s among such rows. */
import type { Problem } from '../../diagnostics/diagnostic.js';
import { type Correction, listing } from '../../diagnostics/edit.js';
import { quote } from '../../diagnostics/quote.js';
import { NO_SPAN } from '../../tree/span.js';
import type { PartContext } from './part-context.js';

export interface PathTests {
  readonly kind: 'tests';
  /** With any dots turned into nesting. */
  readonly keys: readonly Key[];
  readonly tests: readonly unknown[];
}

export interface Key {
  readonly name: string;
  readonly context: PartContext;
}

export interface Choices {
  readonly kind: 'or';
  readonly rows: readonly (readonly Entry[])[];
}

export type Entry = PathTests | Choices;

const SHAPE = 'A pattern is an object such as { "source": ["shop"] }.';
const OPERATOR_NAMES =
  /^(prefix|suffix|equals-ignore-case|wildcard|numeric|cidr|anything-but|exists)$/;

/** In the order written. */
export function readEntries(
  pattern: unknown,
  context: PartContext,
  outer: readonly Key[] = [],
): Entry[] {
  const members = context.entriesOf(pattern, SHAPE);
  if (members?.length === 0) context.error('bad-structure', 'This object is empty.', SHAPE);
  const nested = new Set<string>();
  return (members ?? []).flatMap(([key, value]): Entry[] => {
    const names = key.split('.');
    const here = context.at(key, names.length);
    const isTests = key !== '$or' && Array.isArray(value);
    if (!isTests && nested.size === nested.add(key).size) here.warn(repeatedKey(key));
    if (key === '$or') return readChoices(value, here, outer);
    // If the key is an operator, it is this object that lacks its list.
    const mayBeTest =
      members?.length === 1 && names.length === 1 && outer.at(-1)?.context === context;
    const keys = [...outer, ...names.map((name) => ({ name, context: here }))];
    return readValue(value, here, keys, mayBeTest ? listing(context.path) : {});
  });
}

function readValue(
  value: unknown,
  context: PartContext,
  keys: readonly Key[],
  asTest: Correction,
): Entry[] {
  const { name } = keys.at(-1) as Key;
  if (Array.isArray(value) && value.length > 0) {
    if (looksLikeOperator(name, value)) context.warn({ ...operatorAsKey(name), ...asTest });
    return [{ kind: 'tests', keys, tests: value }];
  }
  if (Array.isArray(value)) {
    context.error(
      'bad-structure',
      'The list of tests is empty.',
      'List a value, or remove the key.',
    );
  } else if (typeof value === 'object' && value !== null) {
    return readEntries(value, context, keys);
  } else {
    const example = typeof value === 'string' ? JSON.stringify(value) : String(value);
    const test = OPERATOR_NAMES.test(name) ? `{ "${name}": ${example} }` : example;
    const hint = `Put a test in a list: ${quote(`[${value === undefined ? '…' : test}]`)}.`;
    const correction = OPERATOR_NAMES.test(name) ? asTest : listing(context.path);
    context.error('bad-structure', 'A key takes a list of tests, or a nested pattern.', {
      hint,
      ...correction,
    });
  }
  return [];
}

function readChoices(value: unknown, context: PartContext, outer: readonly Key[]): Entry[] {
  if (Array.isArray(value) && value.length > 1)
    return [
      {
        kind: 'or',
        rows: Array.from(value, (row, index) => readEntries(row, context.at(index), outer)),
      },
    ];
  const hint = 'Write "$or": [ pattern, pattern ].';
  context.error('bad-structure', '`$or` takes a list of two patterns or more.', hint);
  return [];
}

export function testsIn(entry: Entry): PathTests[] {
  return entry.kind === 'tests' ? [entry] : entry.rows.flat().flatMap(testsIn);
}

/** A field may well be named `prefix`, but hardly any of these. */
function looksLikeOperator(key: string, [first]: readonly unknown[]): boolean {
  return key === 'numeric'
    ? typeof first === 'string' && /^[<=>]/.test(first)
    : OPERATOR_NAMES.test(key) && key.includes('-');
}

function operatorAsKey(key: string): Problem {
  const message = `Outside a list, ${quote(key)} is the name of a field.`;
  const hint = `Put the test in a list: \`[{ "${key}": … }]\`.`;
  return { code: 'suspicious-name', message, span: NO_SPAN, hint };
}

function repeatedKey(key: string): Problem {
  const message = `${quote(key)} is given twice. EventBridge merges the two, but most tools that read JSON drop the first.`;
  return { code: 'suspicious-pattern', message, span: NO_SPAN, hint: 'Write them as one.' };
}
