import { yaml } from '@codemirror/lang-yaml';
import { lineNumbers, placeholder } from '@codemirror/view';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { LANES } from '../../client/lane.js';
import { useAnswer } from '../../client/use-answer.js';
import type { Page } from '../../client/use-page-state.js';
import { select, showUnderlines } from '../../editors/underlines.js';
import { useEditor } from '../../editors/use-editor.js';
import { FileOpener } from '../../parts/file-opener.js';
import { Panel } from '../../parts/panel.js';
import { Problems, Trouble } from '../../parts/problems.js';
import type { Trial } from '../../state/state.js';
import { TopicFindings } from './findings.js';

const QUIET_MILLISECONDS = 250;

export function RuleSets({ page }: { page: Page }): JSX.Element {
  const { rules } = page.state;
  const review = useAnswer(LANES.slow, 'review', { rules }, QUIET_MILLISECONDS);
  const { answer, error, isStale, progress } = review;
  const { holder, view } = useEditor({
    label: 'Rules',
    text: rules,
    onChange: (text) => page.change({ rules: text }),
    extensions: () => [lineNumbers(), yaml(), placeholder("filters:\n  red: color = 'red'")],
  });
  useLayoutEffect(() => {
    if (view && !isStale) showUnderlines(view, answer?.problems ?? []);
  }, [view, answer, isStale]);

  // Not drawn again at each key, as there may be thousands.
  const topics = useMemo(() => {
    const onTry = (trial: Trial): void => {
      const changes = { ...trial, view: 'tester', tab: 'why', chosen: 0 } as const;
      page.replace(changes, 'The tester now has the example, and the rules that it is about.');
      document.getElementById('view-tester')?.focus();
    };
    return answer?.topics.map((topic) => <TopicFindings review={topic} onTry={onTry} />);
  }, [answer]);

  const meter = isStale && progress !== undefined && (
    <progress aria-label="Reviewing" value={progress} />
  );
  return (
    <>
      <div class="column">
        <Panel title="Rules" controls={<FileOpener page={page} into="rules" />}>
          <div ref={holder} class="editor rules" />
          <p class="quiet footnote">
            Paste or drop a manifest, or Service Bus rules from an ARM template or the emulator.
          </p>
        </Panel>
      </div>
      <div class="column">
        <Panel title="Review" controls={meter} isBusy={isStale}>
          <div class="rule-problems" aria-live="polite">
            <Trouble text={error} />
            <Problems
              problems={answer?.problems ?? []}
              text={rules}
              onSelect={(span) => view && select(view, span)}
            />
          </div>
          {topics}
          {!topics?.length && !error && (
            <p class="quiet empty">
              {answer ? 'The review appears once there are rules with no errors.' : 'Reviewing…'}
            </p>
          )}
        </Panel>
      </div>
    </>
  );
}
