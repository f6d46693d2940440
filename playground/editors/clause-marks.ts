/** Marks each clause of the filter with its result for the chosen message. */
import type { Extension } from '@codemirror/state';
import { Decoration, EditorView, WidgetType } from '@codemirror/view';
import { CLAUSE_RESULTS, type Result } from '../state/verdicts.js';
import type { Step } from '../worker/trial/account.js';
import { overlay } from './overlay.js';

class ResultSign extends WidgetType {
  constructor(private readonly result: Result) {
    super();
  }

  override eq({ result }: ResultSign): boolean {
    return result === this.result;
  }

  toDOM(): HTMLElement {
    const className = `clause-sign sign ${this.result}`;
    return Object.assign(document.createElement('span'), { className, ariaHidden: 'true' });
  }
}

const marks = overlay<Decoration>(Decoration.none);

/** Outside the tokens' marks, which would otherwise cut a clause's into pieces. */
export const clauseMarks: Extension = [marks.field, EditorView.outerDecorations.from(marks.field)];

export function showClauses(view: EditorView, steps: readonly Step[]): void {
  const ranges = oneForEachSpan(steps).flatMap(({ span, result }) => {
    if (span === undefined || span.end <= span.start) return [];
    const attributes = { title: CLAUSE_RESULTS[result] };
    return [
      Decoration.mark({ class: `clause ${result}`, attributes }).range(span.start, span.end),
      Decoration.widget({ widget: new ResultSign(result), side: 1 }).range(span.end),
    ];
  });
  marks.show(view, Decoration.set(ranges, true));
}

/** A key of a pattern is in the tree for each way in which the pattern can hold. It holds if it does in one. */
function oneForEachSpan(steps: readonly Step[]): Step[] {
  const bySpan = new Map<string, Step>();
  for (const step of steps) {
    const key = `${step.span?.start}-${step.span?.end}`;
    if (bySpan.get(key)?.result !== 'match') bySpan.set(key, step);
  }
  return [...bySpan.values()];
}
