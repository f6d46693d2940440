import type { JSX } from 'preact';
import type { Page } from '../../client/use-page-state.js';
import { TabPanel, Tabs } from '../../parts/tabs.js';
import { setupOf, TABS, trialOf } from '../../state/state.js';
import type { Account } from '../../worker/trial/account.js';
import { Code } from '../code/code.js';
import { Brokers } from './brokers.js';
import { Folded } from './folded.js';
import { Race } from './race.js';
import { Why } from './why.js';

export function Inspector({
  page,
  account,
}: {
  page: Page;
  account: Account | undefined;
}): JSX.Element {
  const { state, change } = page;
  const { tab } = state;
  return (
    <section class="panel" aria-label="Details">
      <Tabs
        id="tab"
        label="Details"
        tabs={TABS}
        value={tab}
        onChange={(next) => change({ tab: next })}
      />
      <TabPanel id="tab" value={tab} class="details">
        {tab === 'why' && <Why account={account} />}
        {tab === 'folded' && <Folded setup={setupOf(state)} />}
        {tab === 'code' && <Code source={setupOf(state)} />}
        {tab === 'brokers' && <Brokers trial={trialOf(state)} />}
        {tab === 'race' && <Race trial={trialOf(state)} />}
      </TabPanel>
    </section>
  );
}
