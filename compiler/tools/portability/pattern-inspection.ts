/** What the targets of AWS share: a walk through a pattern that is known to be well formed, and their findings. */
import type { Diagnostic, Path, Problem } from '../../diagnostics/diagnostic.js';
import { type Advice, adviceOf, renaming } from '../../diagnostics/edit.js';
import { nearest } from '../../diagnostics/nearest.js';
import { quote } from '../../diagnostics/quote.js';
import { Reporter } from '../../diagnostics/reporter.js';
import { membersOf, parseInOrder, writeInOrder } from '../../front/structured/ordered-json.js';
import { isAbsenceTest } from '../../front/structured/pattern-demands.js';
import { NO_SPAN } from '../../tree/span.js';
import { refuses, type Target } from './target.js';

/** A key of a pattern, other than `$or`. */
export interface Member {
  /** As it was written. */
  readonly key: string;
  /** The keys above it, and its own, with any dots turned into nesting. */
  readonly keys: readonly string[];
  readonly path: Path;
  readonly value: object;
  /** Undefined if it holds a nested pattern. */
  readonly tests: readonly unknown[] | undefined;
  readonly isAtTop: boolean;
  /** Whether it stands directly in a branch of `$or`. */
  readonly isInBranch: boolean;
}

export function membersIn(
  pattern: object,
  outer: Path,
  above: readonly string[] = [],
  isInBranch = false,
): Member[] {
  return membersOf(pattern).flatMap(([key, given]) => {
    const [path, value] = [[...outer, key], given as object];
    if (key === '$or')
      return (value as object[]).flatMap((branch, at) =>
        membersIn(branch, [...path, at], above, true),
      );
    const keys = [...above, ...key.split('.')];
    const tests = Array.isArray(value) ? (value as unknown[]) : undefined;
    const own = { key, keys, path, value, tests, isAtTop: above.length === 0, isInBranch };
    return [own, ...(tests ? [] : membersIn(value, path, keys))];
  });
}

/** Takes data, or its JSON text. */
export function dataIn(given: unknown): object {
  if (typeof given !== 'string') return given ?? {};
  return parseInOrder(given.replace(/^\uFEFF/, '') || '{}') as object;
}

/** A rule's keys may be spelt in any case. */
export function memberNamed(holder: unknown, name: string): [key: string, value: unknown] | [] {
  const members = typeof holder === 'object' && holder !== null ? membersOf(holder) : [];
  return members.find(([key]) => key.toLowerCase() === name.toLowerCase()) ?? [];
}

/** The default quota on a pattern's characters, and the most that it can be raised to. */
export type Quota = readonly [usual: number, most: number];

export class Inspection {
  readonly found: Diagnostic[] = [];

  constructor(readonly service: string) {}

  refuse(path: Path, what: string, hint: string): void {
    this.note('error', path, 'target-refuses', `${this.service} refuses ${what}.`, hint);
  }

  suspect(path: Path, message: string, hint: string): void {
    this.note('warning', path, 'suspicious-pattern', message, hint);
  }

  /** `what` has `#` for the limit. */
  limit(path: Path, size: number, [usual, most]: Quota, what: string, hint: string): void {
    const over = (limit: number): string => what.replace('#', String(limit));
    const message = `${this.service} refuses ${over(usual)}, unless that quota is raised.`;
    if (size > most) this.refuse(path, over(most), hint);
    else if (size > usual) this.note('warning', path, 'target-refuses', message, hint);
  }

  length(pattern: object, path: Path, quota: Quota): void {
    const what = 'a pattern of more than # characters';
    this.limit(path, writeInOrder(pattern).length, quota, what, 'Split it into several.');
  }

  /** For a key at the top. `holder` is what has the `known` keys, and `payload` the one of them with the sender's own. */
  topKey(
    { keys: [name = ''], value, path }: Member,
    holder: string,
    known: readonly string[],
    payload?: string,
  ): void {
    if (known.includes(name) || name.includes('${') || mayBeAbsent(value)) return;
    const plain = (text: string): string => text.toLowerCase().replace(/[-_]/g, '');
    const meant = known.find((each) => plain(each) === plain(name)) ?? nearest(name, known);
    const hint = meant
      ? `Did you mean ${quote(meant)}?`
      : `The sender's own fields lie under ${payload ? quote(payload) : '`body`, `data`, `dynamodb` or `value`'}.`;
    const message = `No ${holder} has ${quote(name)} at its top, so this can never match.`;
    this.note('error', path, 'unknown-field', message, {
      hint,
      ...(meant && renaming(path, meant, name)),
    });
  }

  note(
    severity: Diagnostic['severity'],
    path: Path,
    code: Problem['code'],
    message: string,
    advice: string | Advice,
  ): void {
    const problem = { code, message, ...adviceOf(advice), span: NO_SPAN };
    this.found.push(new Reporter('', path).drawn(problem, severity));
  }
}

/** A service that takes only the structured filters with this key. */
export function patternTarget(
  name: string,
  key: string,
  inspect: (inspection: Inspection, given: unknown, definition: unknown) => void,
): Target {
  return {
    name,
    dialect: 'event',
    keepsRefusals: true,
    ofText: () => refuses('SQL', 'Give a pattern, with --pattern.'),
    ofLexeme: () => undefined,
    ofNode: () => undefined,
    ofStructure(definition) {
      const inspection = new Inspection(name);
      const [, given] = memberNamed(definition, key);
      if (given === undefined) inspection.refuse([], 'this kind of filter', `Give { ${key}: … }.`);
      else inspect(inspection, given, definition);
      return inspection.found;
    },
  };
}

function mayBeAbsent(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(isAbsenceTest);
  return membersOf(value as object).every(([key, inner]) =>
    key === '$or' ? (inner as unknown[]).some(mayBeAbsent) : mayBeAbsent(inner),
  );
}
