import { EditorView, placeholder } from '@codemirror/view';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Completion } from '../../../compiler/exports/for-tools.js';
import { editingLane } from '../../client/lane.js';
import { useAnswer, type Answered } from '../../client/use-answer.js';
import type { Page } from '../../client/use-page-state.js';
import { clauseMarks, showClauses } from '../../editors/clause-marks.js';
import { completion } from '../../editors/completion.js';
import { highlighting, showLexemes } from '../../editors/highlighting.js';
import { showUnderlines } from '../../editors/underlines.js';
import { useEditor } from '../../editors/use-editor.js';
import { Panel } from '../../parts/panel.js';
import { Problems, Trouble } from '../../parts/problems.js';
import { SetupChoices } from '../../parts/setup-choices.js';
import { withDialect } from '../../state/dialect-change.js';
import { setupOf } from '../../state/state.js';
import { OptionFields } from './option-fields.js';

interface Props {
  readonly page: Page;
  readonly results: Answered<'results'>;
}

export function FilterPanel({ page, results }: Props): JSX.Element {
  const { state, change } = page;
  const setup = setupOf(state);
  const lane = editingLane(state.messages);
  const { answer: checked, isStale, error } = useAnswer(lane, 'check', setup);
  const offer = (filter: string, offset: number): Promise<Completion[]> =>
    lane.call('offer', { ...setup, seen: results.answer?.seen, filter, offset });
  const latestOffer = useRef(offer);
  latestOffer.current = offer;

  const { holder, view } = useEditor({
    label: 'Filter',
    text: state.filter,
    onChange: (filter) => change({ filter }),
    extensions: () => [
      highlighting,
      clauseMarks,
      completion((filter, offset) => latestOffer.current(filter, offset)),
      placeholder('Type a filter. Ctrl+Space lists what fits.'),
      EditorView.lineWrapping,
    ],
  });

  useLayoutEffect(() => {
    if (!view || !checked || isStale) return;
    showLexemes(view, checked.lexemes);
    showUnderlines(view, checked.diagnostics);
  }, [view, checked, isStale]);

  useLayoutEffect(() => {
    if (view && !results.isStale) showClauses(view, results.answer?.account?.steps ?? []);
  }, [view, results.answer, results.isStale]);

  const controls = (
    <SetupChoices
      {...setup}
      ownLayout={checked?.ownLayout}
      onDialect={(dialect) => change(withDialect(state, dialect))}
      onLayout={(layout) => change({ layout, displaced: '' })}
    />
  );
  return (
    <Panel title="Filter" controls={controls} isBusy={isStale}>
      <div ref={holder} class="editor filter" />
      <div aria-live="polite">
        <Trouble text={error} />
        <Problems
          problems={checked?.diagnostics ?? []}
          text={state.filter}
          view={view}
          isStale={isStale}
        />
      </div>
      <OptionFields page={page} problems={checked?.problems ?? {}} />
    </Panel>
  );
}
