import { type Analysis, canonicalText } from '../../analyse.js';
import { printStatement } from '../../dialects/azure-actions.js';
import type { Answer, Found, Solver } from '../solver.js';
import { areDisjoint, constraintsOfRule, type Constraints } from './disjoint.js';

export interface Change {
  readonly kind: 'same' | 'wider' | 'narrower' | 'different' | 'unknown';
  /** A message that only the new rule gets, and one that only the old one does. */
  readonly gained?: Found;
  readonly lost?: Found;
  readonly reason?: string;
  /** The action of a Service Bus rule, as canonical text, if that has changed. It is empty where there is none. */
  readonly action?: { readonly before: string; readonly after: string };
}

/** A rule, and those that get a message before it does. */
export interface Receiver {
  readonly analysis: Analysis;
  readonly earlier: readonly Analysis[];
}

export function changeOf(before: Receiver, after: Receiver, solver: Solver): Change {
  const change = changeOfMatches(before, after, solver);
  const action = { before: actionOf(before), after: actionOf(after) };
  return action.before === action.after ? change : { ...change, kind: 'different', action };
}

function actionOf({ analysis }: Receiver): string {
  return analysis.actions.flat().map(printStatement).join('; ');
}

function changeOfMatches(before: Receiver, after: Receiver, solver: Solver): Change {
  const answers = [onlyFor(after, before, solver), onlyFor(before, after, solver)];
  const [gained, lost] = answers.map((answer) => (answer.verdict === 'found' ? answer : undefined));
  const reason = answers.find((answer) => answer.verdict === 'unknown')?.reason;
  if (reason !== undefined) return { kind: 'unknown', gained, lost, reason };
  const kind = gained ? (lost ? 'different' : 'wider') : lost ? 'narrower' : 'same';
  return { kind, gained, lost };
}

/** A message that one gets and the other does not: that misses it, or loses it to an earlier rule. */
function onlyFor({ analysis, earlier }: Receiver, other: Receiver, solver: Solver): Answer {
  const own = new Set(earlier.map((each) => sketchOf(each).text));
  const { text, constraints } = sketchOf(analysis);
  const questions: [Analysis[], readonly Analysis[]][] = other.earlier
    .filter(
      (each) =>
        !own.has(sketchOf(each).text) && !areDisjoint(constraints, sketchOf(each).constraints),
    )
    .map((rival) => [[analysis, rival], earlier]);
  if (text !== sketchOf(other.analysis).text)
    questions.unshift([[analysis], [...earlier, other.analysis]]);
  let outcome: Answer = { verdict: 'none' };
  for (const [matches, misses] of questions) {
    const answer = solver.find(matches, misses);
    if (answer.verdict === 'found') return answer;
    if (answer.verdict === 'unknown') outcome = answer;
  }
  return outcome;
}

interface Sketch {
  /** Equal for rules that are written alike. */
  readonly text: string;
  readonly constraints: Constraints;
}

const SKETCHES = new WeakMap<Analysis, Sketch>();

function sketchOf(rule: Analysis): Sketch {
  const sketch = SKETCHES.get(rule) ?? {
    text: `${rule.scope.dialect.name} ${canonicalText(rule)}`,
    constraints: constraintsOfRule(rule.folded, false),
  };
  SKETCHES.set(rule, sketch);
  return sketch;
}
