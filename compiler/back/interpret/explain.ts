import { Failure, MALFORMED_MESSAGE, toResult, type Value } from '../../../runtime/index.js';
import type { Dialect } from '../../dialects/dialect.js';
import type { Condition, Expression } from '../../tree/expression.js';
import { type Layout, opening } from '../emit/layout.js';
import { type ClauseTree, clausesOf } from './clause-tree.js';
import { Evaluation } from './evaluation.js';
import {
  type ClauseExplanation,
  type EvaluationFailure,
  explainClause,
  failuresOf,
  unlessUnreadable,
  UNREADABLE,
} from './explain-clauses.js';
import { Narrator } from './narrator.js';

export type { ClauseExplanation };

export interface Explanation {
  readonly result: boolean | null;
  /** The failures that made the result null. Those that a true or a false outweighed are not here. */
  readonly failures: readonly EvaluationFailure[];
  /** Every clause in the order written, also those that short-circuiting would skip. */
  readonly clauses: readonly ClauseExplanation[];
  /** The same clauses under their AND, OR and NOT, with the values that each read. */
  readonly tree: ClauseTree;
}

/** Remembers each node's value, so that the account is of one run, whatever a vendor function does. */
class RecordedEvaluation extends Evaluation {
  private readonly values = new Map<Expression, Value>();

  override valueOf(node: Expression): Value {
    if (!this.values.has(node)) this.values.set(node, super.valueOf(node));
    return this.values.get(node) as Value;
  }

  protected override forItem(): Evaluation {
    return new RecordedEvaluation(this.message);
  }
}

/** Takes the checked tree, whose clauses are still the ones that the writer wrote. */
export function explainer(
  tree: Condition,
  layout: Layout,
  dialect: Dialect,
): (message: unknown) => Explanation {
  const readerOf = layout.reader(tree);
  return opening(layout, (message) => {
    const evaluation = new RecordedEvaluation(readerOf(message));
    const narrator = new Narrator(evaluation, dialect);
    const [result, failures] = unlessUnreadable(
      (): [boolean | null, EvaluationFailure[]] => [
        toResult(evaluation.outcomeOf(tree)),
        failuresOf(tree, evaluation, narrator),
      ],
      [null, [{ code: MALFORMED_MESSAGE.code, message: UNREADABLE, span: tree.span }]],
    );
    return { result, failures, ...clausesOf(tree, narrator) };
  });
}

/** The first of an explanation's failures, without the cost of explaining every clause. */
export function firstFailure(
  tree: Condition,
  layout: Layout,
  dialect: Dialect,
  message: unknown,
): string | undefined {
  const readerOf = layout.reader(tree);
  return opening(layout, (opened) =>
    causeOfFailure(tree, new RecordedEvaluation(readerOf(opened)), dialect),
  )(message);
}

/** The first few clauses that keep a message from matching. */
export function obstaclesTo(
  tree: Condition,
  layout: Layout,
  dialect: Dialect,
  message: unknown,
): ClauseExplanation[] {
  const readerOf = layout.reader(tree);
  return opening(layout, (opened) => {
    const evaluation = new RecordedEvaluation(readerOf(opened));
    const narrator = new Narrator(evaluation, dialect);
    return unlessUnreadable(() => culpritsOf(tree, true, evaluation), [tree])
      .slice(0, MOST_OBSTACLES)
      .map((clause) => explainClause(clause, evaluation, narrator));
  })(message);
}

const MOST_OBSTACLES = 5;

/** The clauses by which a node lacks the wanted result. */
function culpritsOf(node: Condition, wanted: boolean, evaluation: Evaluation): Condition[] {
  if (evaluation.outcomeOf(node) === wanted) return [];
  let [inner, innerWanted] = [node, wanted];
  while (inner.kind === 'not') [inner, innerWanted] = [inner.operand, !innerWanted];
  if (inner.written || (inner.kind !== 'and' && inner.kind !== 'or')) return [node];
  return inner.operands.flatMap((operand) => culpritsOf(operand, innerWanted, evaluation));
}

function causeOfFailure(
  tree: Condition,
  evaluation: Evaluation,
  dialect: Dialect,
): string | undefined {
  const narrator = new Narrator(evaluation, dialect);
  return unlessUnreadable(
    () => (evaluation.valueOf(tree) instanceof Failure ? narrator.firstCause(tree) : undefined),
    UNREADABLE,
  );
}
