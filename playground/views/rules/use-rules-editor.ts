import { yaml } from '@codemirror/lang-yaml';
import { lineNumbers, placeholder, type EditorView } from '@codemirror/view';
import type { RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { LANES } from '../../client/lane.js';
import { useAnswer, type Answered } from '../../client/use-answer.js';
import type { Page } from '../../client/use-page-state.js';
import { ownIndent } from '../../editors/own-indent.js';
import { showUnderlines } from '../../editors/underlines.js';
import { useEditor } from '../../editors/use-editor.js';
import { olderSourceOf, ruleSourceOf } from '../../state/state.js';

/** Work on a whole set waits for a pause in the typing. */
export const QUIET_MILLISECONDS = 250;

const VERSIONS = {
  rules: { label: 'Rules', sample: "filters:\n  red: color = 'red'\n  heavy: weight > 3" },
  olderRules: { label: 'Older rules', sample: 'Paste or drop the version to compare with.' },
};

export interface RulesEditor {
  readonly holder: RefObject<HTMLDivElement | null>;
  readonly view: EditorView | undefined;
  readonly text: string;
  readonly check: Answered<'checkRules'>;
}

export function useRulesEditor(
  { state, change }: Page,
  version: keyof typeof VERSIONS,
): RulesEditor {
  const [text, { label, sample }] = [state[version], VERSIONS[version]];
  const check = useAnswer(
    LANES.slow,
    'checkRules',
    version === 'rules' ? ruleSourceOf(state) : olderSourceOf(state),
    QUIET_MILLISECONDS / 2,
  );
  const { holder, view } = useEditor({
    label,
    text,
    onChange: (typed) => change({ [version]: typed }),
    extensions: () => [lineNumbers(), yaml(), ownIndent, placeholder(sample)],
  });
  useLayoutEffect(() => {
    if (view && !check.isStale) showUnderlines(view, check.answer?.problems ?? []);
  }, [view, check.answer, check.isStale]);
  return { holder, view, text, check };
}
