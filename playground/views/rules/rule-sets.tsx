import type { JSX } from 'preact';
import type { Destination } from '../../client/opening.js';
import type { Page } from '../../client/use-page-state.js';
import { Examples } from '../../parts/examples.js';
import { FileOpener } from '../../parts/file-opener.js';
import { Panel } from '../../parts/panel.js';
import { SetupChoices } from '../../parts/setup-choices.js';
import { TabPanel, Tabs } from '../../parts/tabs.js';
import { TextField } from '../../parts/text-field.js';
import { schemasIn } from '../../state/file-texts.js';
import { isPatternForm, PATTERN_FORMS } from '../../state/pattern-forms.js';
import { RULE_EXAMPLES } from '../../state/rule-examples.js';
import { RULE_TABS, ruleSourceOf, type State } from '../../state/state.js';
import { Code } from '../code/code.js';
import { Compare } from './compare.js';
import { Deliveries } from './deliveries.js';
import { Review } from './review.js';
import { RuleProblems } from './rule-problems.js';
import { useRulesEditor, type RulesEditor } from './use-rules-editor.js';

const DESTINATIONS: Partial<Record<State['ruleTab'], Destination>> = {
  deliveries: 'ruleMessages',
  compare: 'olderRules',
};

export function RuleSets({ page }: { page: Page }): JSX.Element {
  const { state, change } = page;
  const editor = useRulesEditor(page, 'rules');
  const [tab, { view }] = [state.ruleTab, editor];
  return (
    <>
      <Examples page={page} examples={RULE_EXAMPLES} />
      <div class="column stays" data-takes="rules">
        <RulesPanel page={page} editor={editor} />
      </div>
      <section class="panel" aria-labelledby="rule-tab-title" data-takes={DESTINATIONS[tab]}>
        <h2 id="rule-tab-title" class="for-readers">
          {RULE_TABS[tab]}
        </h2>
        <Tabs
          id="rule-tab"
          label="What to do with the rules"
          tabs={RULE_TABS}
          value={tab}
          onChange={(ruleTab) => change({ ruleTab })}
        />
        <RuleProblems editor={editor} />
        <TabPanel id="rule-tab" value={tab} class="details">
          {tab === 'review' && <Review page={page} view={view} />}
          {tab === 'deliveries' && <Deliveries page={page} view={view} />}
          {tab === 'code' && <Code source={ruleSourceOf(state)} />}
          {tab === 'compare' && <Compare page={page} view={view} />}
        </TabPanel>
      </section>
    </>
  );
}

function RulesPanel({
  page,
  editor: { holder, check },
}: {
  page: Page;
  editor: RulesEditor;
}): JSX.Element {
  const { state, change } = page;
  const { values, schemas, ruleDialect, ruleLayout } = state;
  const areBare = check.answer?.areBare;
  const onDialect = (dialect: State['ruleDialect']): void =>
    change({
      ruleDialect: dialect,
      ruleLayout: isPatternForm(dialect) ? PATTERN_FORMS[dialect].layout : ruleLayout,
    });
  return (
    <Panel title="Rules" controls={<FileOpener page={page} into="rules" />} isBusy={check.isStale}>
      <div ref={holder} class="editor rules" />
      {areBare ? (
        <div class="footnote bare">
          <p class="quiet">Each line is a filter.</p>
          <SetupChoices
            dialect={ruleDialect}
            layout={ruleLayout}
            onDialect={onDialect}
            onLayout={(layout) => change({ ruleLayout: layout })}
          />
        </div>
      ) : (
        <p class="quiet footnote">
          Paste or drop a manifest, a routes file, a template of AWS or Azure, or filters, one a
          line.
          {Array.from(schemasIn(schemas).keys(), (name) => (
            <span class="tag">{name}</span>
          ))}
        </p>
      )}
      <details class="options">
        <summary>
          {areBare ? 'Parameters' : 'Values for a template'}
          {values.trim() && <span class="tag">set</span>}
        </summary>
        <TextField
          page={page}
          name="values"
          label="Values"
          sample={
            areBare ? '{ "color": "red" }' : "Stage=dev, one a line, or ARM's parameters file"
          }
        />
      </details>
    </Panel>
  );
}
