/** Finds what is odd about a set of rules. Every finding is a proof, or has an example. */
import type { CompileOptions } from '../../options.js';
import { type Answer, Solver } from '../solver.js';
import { whyDead } from './clashes.js';
import { findCovers, reportCovers, withoutDuplicates } from './covers.js';
import { constraintsOfRule } from './disjoint.js';
import { FINDING_KINDS, type Finding, type Rule } from './finding.js';
import { Inquiry, type ReviewOptions } from './inquiry.js';
import { findOverlaps } from './overlaps.js';
import { withoutShadowed } from './shadows.js';
import { doubtAboutGaps, doubtAboutSql } from './unknown-values.js';

/** Rules meet what clients deliver, so one that needs a number in a text header is dead. */
export function solverForRules(options: CompileOptions): Solver {
  return new Solver(options, { hasTextHeaders: true });
}

/** In the order of FINDING_KINDS. */
export function review<Named extends Rule>(
  rules: readonly Named[],
  solver: Solver,
  options: ReviewOptions = {},
): Finding<Named>[] {
  const inquiry = new Inquiry(rules, solver, options);
  const { living, findings, undecided } = inquiry;
  for (const rule of rules) alone(inquiry, rule);
  const compared = living.filter(({ example, isAlways }) => example && !isAlways);
  findCovers(inquiry, compared);
  const left = (options.isOrdered ? withoutShadowed : withoutDuplicates)(inquiry, compared);
  if (!options.isOrdered) reportCovers(inquiry, left);
  if (!options.allowsOverlaps) findOverlaps(inquiry, left);
  if (!options.allowsGaps && living.every(({ isAlways }) => !isAlways)) findGaps(inquiry);
  for (const [reason, some] of undecided)
    findings.push({ kind: 'unknown', rules: [...some], reason });
  return findings.sort((a, b) => FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind));
}

function alone<Named extends Rule>(inquiry: Inquiry<Named>, rule: Named): void {
  inquiry.step();
  const { solver, options, living, findings } = inquiry;
  const { analysis: filter } = rule;
  const hasSingleValues = solver.scope.schema === undefined;
  const plain = solver.find([filter], [], { hasSingleValues });
  const isFinal = plain.verdict === 'found' || !hasSingleValues;
  const doubt = doubtAboutSql([rule]);
  const unlessInDoubt = (proof: Answer): Answer =>
    proof.verdict === 'none' && doubt ? { verdict: 'unknown', reason: doubt } : proof;
  const answer = inquiry.noted(
    unlessInDoubt(isFinal ? plain : solver.find([filter], [])),
    'whether any message matches',
    [rule],
  );
  if (answer.verdict === 'none')
    return void findings.push({ kind: 'never', rules: [rule], reason: whyDead(filter, solver) });
  const example = answer.verdict === 'found' ? answer : undefined;
  const isAlways =
    example !== undefined &&
    inquiry.noted(unlessInDoubt(solver.find([], [filter])), 'whether every message matches', [rule])
      .verdict === 'none';
  // In an order, the last rule is meant to take the rest.
  if (isAlways && !(options.isOrdered && rule === inquiry.rules.at(-1)))
    findings.push({ kind: 'always', rules: [rule], example });
  living.push({
    rule,
    number: living.length,
    example,
    isPlain: plain.verdict === 'found',
    isAlways,
    constraints: constraintsOfRule(filter.folded, hasSingleValues),
    coveredBy: new Set(),
  });
}

function findGaps<Named extends Rule>(inquiry: Inquiry<Named>): void {
  const filters = inquiry.living.map(({ rule }) => rule.analysis);
  const reason = doubtAboutGaps(inquiry.rules);
  if (reason !== undefined)
    return void inquiry.noted({ verdict: 'unknown', reason }, 'whether every message is taken', []);
  const { solver, options } = inquiry;
  const given = options.everyMessage === undefined ? [] : [solver.read(options.everyMessage)];
  const shown = new Set<string>();
  for (const example of solver.findEach(given, filters, { isFull: true })) {
    inquiry.noted(example, 'whether every message is taken', []);
    if (example.verdict !== 'found' || shown.has(example.text)) continue;
    shown.add(example.text);
    inquiry.findings.push({ kind: 'gap', rules: [], example, reason: options.fateInGap });
  }
}
