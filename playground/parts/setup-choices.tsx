import type { JSX } from 'preact';
import type { Page } from '../client/use-page-state.js';
import { DIALECTS, LAYOUTS } from '../state/choices.js';
import { withDialect } from '../state/dialect-change.js';
import { Choice } from './choice.js';

interface Props {
  readonly page: Page;
  /** The name of the layout under Other options, if there is one. */
  readonly ownLayout: string | undefined;
}

/** The menus for the dialect and the layout. */
export function SetupChoices({ page: { state, change }, ownLayout }: Props): JSX.Element {
  return (
    <div class="controls choices">
      <Choice
        label="Dialect"
        choices={DIALECTS}
        value={state.dialect}
        onChange={(dialect) => change(withDialect(state, dialect))}
      />
      <Choice
        label="Layout"
        choices={ownLayout ? { [state.layout]: `${ownLayout}, from Other options` } : LAYOUTS}
        value={state.layout}
        isDisabled={ownLayout !== undefined}
        onChange={(layout) => change({ layout, displaced: '' })}
      />
    </div>
  );
}
