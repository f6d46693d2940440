import type { JSX } from 'preact';
import { Problems, Trouble } from '../../parts/problems.js';
import { Prose } from '../../editors/prose.js';
import type { RulesEditor } from './use-rules-editor.js';

export function RuleProblems({
  editor: { view, text, check },
}: {
  editor: RulesEditor;
}): JSX.Element {
  const { answer, error, isStale } = check;
  return (
    <div class="rule-problems" aria-live="polite" aria-busy={isStale}>
      {[error, ...(answer?.troubles ?? [])].map((trouble) => (
        <Trouble text={trouble} />
      ))}
      {answer?.note && (
        <p class="caution">
          <Prose text={answer.note} />
        </p>
      )}
      <Problems problems={answer?.problems ?? []} text={text} view={view} isStale={isStale} />
    </div>
  );
}
