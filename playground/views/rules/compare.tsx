import type { JSX } from 'preact';
import { LANES } from '../../client/lane.js';
import { useAnswer } from '../../client/use-answer.js';
import { FileOpener } from '../../parts/file-opener.js';
import { counted } from '../../parts/numbers.js';
import { Prose } from '../../editors/prose.js';
import { Waiting } from '../../parts/waiting.js';
import { ruleSourceOf } from '../../state/state.js';
import type { Comparison, ShownChange } from '../../worker/rules/changes.js';
import {
  ExampleList,
  KindBadge,
  RuleLink,
  Some,
  Working,
  type KindLabel,
  type TabProps,
} from './rule-parts.js';
import { RuleProblems } from './rule-problems.js';
import { QUIET_MILLISECONDS, useRulesEditor } from './use-rules-editor.js';

const KINDS: Readonly<Record<ShownChange['kind'], KindLabel>> = {
  same: ['untested', 'Same'],
  wider: ['match', 'Wider'],
  narrower: ['failed', 'Narrower'],
  different: ['unknown', 'Different'],
  added: ['match', 'Added'],
  removed: ['failed', 'Removed'],
  unknown: ['untested', 'Undecided'],
};

/** What each rule has gained and lost since an older version. */
export function Compare({ page, view }: TabProps): JSX.Element {
  const { state, replace } = page;
  const older = useRulesEditor(page, 'olderRules');
  const comparison = useAnswer(
    LANES.slow,
    'compareRules',
    { ...ruleSourceOf(state), olderRules: older.text, olderSchemas: state.olderSchemas },
    QUIET_MILLISECONDS,
  );
  const keep = (): void =>
    replace(
      { olderRules: state.rules, olderSchemas: state.schemas },
      'The rules are kept as the older version. Now edit them, or open others.',
    );
  return (
    <>
      <div class="controls">
        <FileOpener page={page} into="olderRules" label="Open the older version…" />
        <button onClick={keep}>Keep the rules as the older version</button>
      </div>
      <div ref={older.holder} class="editor older" />
      <RuleProblems editor={older} />
      <Working label="Comparing" {...comparison}>
        {comparison.answer ? (
          <Changes comparison={comparison.answer} page={page} view={view} olderView={older.view} />
        ) : (
          <Waiting {...comparison} needs="both versions have rules, and no errors" />
        )}
      </Working>
    </>
  );
}

function Changes(
  props: TabProps & { comparison: Comparison; olderView: TabProps['view'] },
): JSX.Element {
  const {
    comparison: { changes, unchanged, haveOneSchema },
    page,
    view,
    olderView,
  } = props;
  return (
    <>
      <h3 aria-live="polite">
        {changes.length === 0
          ? 'No rule gains or loses a message'
          : `${counted(changes.length, 'rule')} changed, and ${unchanged} did not`}
      </h3>
      {!haveOneSchema && (
        <p class="caution">The schemas differ, so neither narrows the messages.</p>
      )}
      <ul class="findings">
        <Some items={changes} atFirst={50} noun="changes">
          {({ kind, place, reason, action, examples }) => (
            <li>
              <p>
                <KindBadge label={KINDS[kind]} />{' '}
                {place && <RuleLink place={place} view={kind === 'removed' ? olderView : view} />}{' '}
                {reason && !action && <Prose text={`as ${reason}.`} />}
              </p>
              {action && (
                <p>
                  Its action was <code>{action.before || 'none'}</code>, and is now{' '}
                  <code>{action.after || 'none'}</code>.
                </p>
              )}
              <ExampleList page={page} examples={examples} />
            </li>
          )}
        </Some>
      </ul>
    </>
  );
}
