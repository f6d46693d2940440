/** What `review`, `diff` and `test` share: rules with their places, and the way that a run ends. */
import {
  forReview,
  type DefinedFilter,
  type RuleFile,
} from '../compiler/exports/for-rule-files.js';
import { oneOf, quote, type Progress } from '../compiler/exports/for-tools.js';
import { EXIT } from './terminal/exit.js';
import { readRuleFile, readyToRun } from './rule-file.js';

export function readForReview(path: string, param?: readonly string[]): Promise<RuleFile> {
  return readyToRun(forReview(readRuleFile(path, param)));
}

export function placeOf({ name, file, line, column }: DefinedFilter): object {
  return { name, file, line, column };
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Throws at a kind that there is not. */
export function kindsToFailOn(failOn: readonly string[] = [], known: readonly string[]): string[] {
  const failing = failOn.flatMap((list) => list.split(',')).map((kind) => kind.trim());
  const stranger = failing.find((kind) => !known.includes(kind));
  if (stranger !== undefined)
    throw new Error(`--fail-on takes ${oneOf(known)}, not ${quote(stranger)}.`);
  return failing;
}

export function exitCodeFor(
  found: readonly { readonly kind: string }[],
  failing: readonly string[],
): number {
  return found.some(({ kind }) => failing.includes(kind)) ? EXIT.no : EXIT.success;
}

const [QUIET_MILLISECONDS, REDRAW_MILLISECONDS] = [500, 100];

/** Shows on a terminal how far a long piece of work has come. */
export function withProgress<Result>(label: string, work: (progress: Progress) => Result): Result {
  let due = process.stderr.isTTY ? performance.now() + QUIET_MILLISECONDS : Infinity;
  let hasShown = false;
  try {
    return work((done, total) => {
      if (performance.now() < due) return;
      [due, hasShown] = [performance.now() + REDRAW_MILLISECONDS, true];
      process.stderr.write(`\r${label}: ${Math.floor((100 * done) / total)}%`);
    });
  } finally {
    if (hasShown) process.stderr.write('\r\x1b[K');
  }
}

const MARK = `\0${crypto.randomUUID()}`;

/** Stands for an example in `reportJson`, whose long integers JSON.stringify could not write. */
export function exampleJson(example: { readonly text: string } | undefined): string | undefined {
  return example && MARK + example.text;
}

export function reportJson(report: object): string {
  const marked = new RegExp(`"${JSON.stringify(MARK).slice(1, -1).replace('\\', '\\\\')}.*"`, 'g');
  return JSON.stringify(report, null, 2).replace(marked, (text) =>
    (JSON.parse(text) as string).slice(MARK.length),
  );
}
