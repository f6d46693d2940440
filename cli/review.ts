import { groupsOf, requireValues } from '../compiler/exports/for-rule-files.js';
import {
  FINDING_KINDS,
  catchAllFor,
  review,
  sentenceFor,
  solverForRules,
} from '../compiler/exports/for-tools.js';
import { write } from './terminal/output.js';
import { formatted, reportingMistakes, type ReportFlags } from './report.js';
import { catchAllNotes, reviewReport, type Reviewed } from './review-report.js';
import {
  exampleJson,
  exitCodeFor,
  kindsToFailOn,
  placeOf,
  readForReview,
  reportJson,
  withProgress,
} from './rule-sets.js';

interface Flags extends ReportFlags {
  readonly param?: readonly string[];
  readonly catchAll?: boolean;
  readonly failOn?: readonly string[];
}

export function run(file: string, flags: Flags): Promise<number> {
  return reportingMistakes(flags, () => reviewFile(file, flags));
}

async function reviewFile(file: string, flags: Flags): Promise<number> {
  const failing = kindsToFailOn(flags.failOn, FINDING_KINDS);
  const contents = await readForReview(file, flags.param);
  if (flags.catchAll) requireValues(contents.filters);
  const reviews = groupsOf(contents).map((group): Reviewed => {
    const { rules } = group;
    const solver = solverForRules(group.options);
    const findings = withProgress('reviewing', (progress) =>
      review(rules, solver, { ...group.review, progress }),
    );
    const catchAll = flags.catchAll ? catchAllFor(rules, solver) : undefined;
    return { ...group, file, findings, catchAll };
  });
  const reports = reviews.flatMap((each) => [
    reviewReport(each, failing),
    ...(each.catchAll ? [{ notes: catchAllNotes(each.catchAll), summary: '' }] : []),
  ]);
  await write(flags.json ? `${asJson(file, reviews)}\n` : formatted(reports, flags.format));
  return exitCodeFor(
    reviews.flatMap(({ findings }) => findings),
    failing,
  );
}

function asJson(file: string, reviews: readonly Reviewed[]): string {
  const findings = reviews.flatMap(({ topic, findings: ofTopic }) =>
    ofTopic.map((finding) => ({
      kind: finding.kind,
      topic,
      message: sentenceFor(finding),
      rules: finding.rules.map(placeOf),
      example: exampleJson(finding.example),
      pairs: finding.pairs?.map(({ rules, example }) => ({
        rules: rules.map(({ name }) => name),
        winner: finding.isOrdered ? rules[0].name : undefined,
        example: exampleJson(example),
      })),
    })),
  );
  const catchAlls = reviews.flatMap(({ topic, catchAll }) => {
    const { rule, reason, example } = catchAll?.obstacle ?? {};
    const obstacle = rule && { rule: placeOf(rule), reason, example: exampleJson(example) };
    return catchAll ? { topic, filter: catchAll.filter, isExact: !obstacle, obstacle } : [];
  });
  const count = reviews.reduce((sum, { rules }) => sum + rules.length, 0);
  return reportJson({
    file,
    rules: count,
    findings,
    catchAll: catchAlls.length > 0 ? catchAlls : undefined,
  });
}
