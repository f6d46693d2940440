/** Runs example messages against a file of rules. */
import { openConfig } from '../compiler/exports/for-commands.js';
import {
  readCases,
  receiverAt,
  requireValues,
  solversOf,
  type FileRule,
  type RuleFile,
  type TestCase,
} from '../compiler/exports/for-rule-files.js';
import {
  BACKENDS,
  capitalized,
  entryPointOf,
  explainedOf,
  obstaclesTo,
  forRecords,
  printable,
  quote,
  readAmong,
  type Analysis,
  type MessageLayout,
} from '../compiler/exports/for-tools.js';
import { clauseLines } from './clause-lines.js';
import { formatted, reportingMistakes, type Note, type ReportFlags } from './report.js';
import { counted, exampleJson, placeOf, readForReview, reportJson } from './rule-sets.js';
import { EXIT } from './terminal/exit.js';
import { write } from './terminal/output.js';

interface Flags extends ReportFlags {
  readonly param?: readonly string[];
}

interface Rule extends FileRule {
  /** For messages as a case has them, which are never encoded. */
  readonly ofRecords: Analysis;
  readonly test: (message: unknown) => boolean;
}

/** A message, and the layout of the rules that see it. */
interface Sample {
  readonly message: unknown;
  readonly layout: MessageLayout;
}

interface Result extends TestCase<Sample> {
  readonly actual: readonly string[];
  readonly hasPassed: boolean;
}

interface Unreached {
  readonly rule: Rule;
  readonly example?: { readonly text: string; readonly expected: readonly string[] };
}

/** Each needs a search, and nobody pastes more. */
const MOST_EXAMPLES = 100;

/** If all that the schema requires takes more, an example has only what the rules read. */
const LONGEST_EXAMPLE = 300;

const MOST_CLAUSES = 4;

export function run(rules: string, cases: string, flags: Flags): Promise<number> {
  return reportingMistakes(flags, async () => {
    const trial = new Trial(await readForReview(rules, flags.param));
    const results = trial.resultsIn(cases);
    const unreached = trial.unreachedBy(results);
    const failed = results.filter(({ hasPassed }) => !hasPassed);
    const notes = [
      ...unreached.map(unreachedNote),
      ...failed.map((result) => trial.failureNote(result)),
    ];
    const reach =
      unreached.length > 0
        ? `no case reaches ${counted(unreached.length, 'rule')}`
        : 'every rule is reached';
    const summary = `${printable(cases)}: ${results.length - failed.length} passed, ${failed.length} failed; ${reach}`;
    await write(
      flags.json
        ? `${asJson(results, unreached)}\n`
        : formatted([{ notes, summary }], flags.format),
    );
    return failed.length > 0 ? EXIT.no : EXIT.success;
  });
}

class Trial {
  private readonly rules: readonly Rule[];
  private readonly layouts: readonly MessageLayout[];

  constructor(private readonly file: RuleFile) {
    requireValues(file.filters);
    this.rules = file.filters.map((rule) => {
      const ofRecords = { ...rule.analysis, scope: forRecords(rule.analysis.scope) };
      return { ...rule, ofRecords, test: entryPointOf(ofRecords, BACKENDS.auto, 'test') };
    });
    const scopes = [forRecords(file.scope), ...this.rules.map(({ ofRecords }) => ofRecords.scope)];
    this.layouts = [...new Set(scopes.map(({ layout }) => layout))];
  }

  resultsIn(path: string): Result[] {
    return readCases(openConfig(path), this.file, (json) => this.messageOf(json)).map((each) => {
      const actual = this.receiversOf(each.message);
      const hasPassed =
        actual.length === new Set(each.expected).size &&
        actual.every((name) => each.expected.includes(name));
      return { ...each, actual, hasPassed };
    });
  }

  unreachedBy(results: readonly Result[]): Unreached[] {
    const reached = new Set(results.flatMap(({ actual }) => actual));
    const { options } = this.file;
    const [solverOf, bareOf] = [solversOf(options), solversOf({ ...options, schema: undefined })];
    let searches = 0;
    return this.rules.flatMap((rule, at): Unreached[] => {
      if (reached.has(rule.name)) return [];
      const { analysis, earlier } = receiverAt(this.file, at);
      const answer =
        searches++ < MOST_EXAMPLES ? solverOf(rule).find([analysis], earlier) : undefined;
      if (answer?.verdict !== 'found') return [{ rule }];
      const brief =
        answer.text.length > LONGEST_EXAMPLE ? bareOf(rule).find([analysis], earlier) : answer;
      const { text } = brief.verdict === 'found' ? brief : answer;
      return [{ rule, example: { text, expected: this.receiversOf(this.messageOf(text)) } }];
    });
  }

  failureNote(result: Result): Note {
    const { name, message, expected, actual } = result;
    const details = this.rules
      .filter((rule) => expected.includes(rule.name) !== actual.includes(rule.name))
      .flatMap((rule) => this.accountOf(rule, message, actual));
    const listed = (names: readonly string[]): string => names.map(quote).join(', ') || 'no rule';
    const sentence = `expected ${listed(expected)}, but got ${listed(actual)}.`;
    const text = name === undefined ? `This case ${sentence}` : `${quote(name)} ${sentence}`;
    return { severity: 'error', place: result, title: 'failed', message: text, details };
  }

  private accountOf(
    { name, ofRecords, test }: Rule,
    { message, layout }: Sample,
    actual: readonly string[],
  ): string[] {
    if (layout !== ofRecords.scope.layout)
      return [`${quote(name)} is for ${ofRecords.scope.layout.name} messages, and this is none.`];
    const matches = test(message);
    if (matches && !actual.includes(name))
      return [`${quote(name)} matches, but ${quote(actual[0] ?? '')} comes first.`];
    const clauses = obstaclesTo(explainedOf(ofRecords), message, !matches);
    const lines = clauses.slice(0, MOST_CLAUSES).flatMap(clauseLines);
    return [
      `${quote(name)} ${matches ? 'matches' : 'does not match'}:`,
      ...lines.map((line) => `  ${line}`),
    ];
  }

  private receiversOf({ message, layout }: Sample): string[] {
    const { rules, file } = this;
    const takes = ({ ofRecords, test }: Rule): boolean =>
      ofRecords.scope.layout === layout && test(message);
    const takers = file.isOrdered ? [rules.find(takes) ?? []].flat() : rules.filter(takes);
    return [...new Set(takers.map(({ name }) => name))];
  }

  /** Throws a TypeError. */
  private messageOf(text: string): Sample {
    const { message, problem, layout } = readAmong({ line: 1, text }, this.layouts);
    if (problem !== undefined) throw new TypeError(capitalized(problem));
    return { message, layout };
  }
}

function unreachedNote({ rule, example }: Unreached): Note {
  const { name } = rule;
  const message = `No case reaches ${quote(name)}.${example ? ' This one would:' : ''}`;
  const details = example
    ? [
        `- {"name": ${JSON.stringify(name)}, "message": ${example.text}, "expect": ${JSON.stringify(example.expected)}}`,
      ]
    : [];
  return { severity: 'notice', place: rule, title: 'unreached', message, details };
}

function asJson(results: readonly Result[], unreached: readonly Unreached[]): string {
  return reportJson({
    cases: results.map(({ name, file, line, column, expected, actual, hasPassed }) => {
      return { name, file, line, column, passed: hasPassed, expected, actual };
    }),
    unreached: unreached.map(({ rule, example }) => ({
      ...placeOf(rule),
      example: example && {
        name: rule.name,
        message: exampleJson(example),
        expect: example.expected,
      },
    })),
  });
}
