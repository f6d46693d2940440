import type { JSX } from 'preact';
import { DIALECTS, LAYOUTS } from '../state/choices.js';
import type { Setup } from '../state/state.js';
import { Choice } from './choice.js';

interface Props extends Pick<Setup, 'dialect' | 'layout'> {
  /** The name of the layout under Other options, if there is one. */
  readonly ownLayout?: string;
  readonly onDialect: (dialect: Setup['dialect']) => void;
  readonly onLayout: (layout: Setup['layout']) => void;
}

/** The menus for the dialect and the layout. */
export function SetupChoices({
  dialect,
  layout,
  ownLayout,
  onDialect,
  onLayout,
}: Props): JSX.Element {
  return (
    <div class="controls choices">
      <Choice label="Dialect" choices={DIALECTS} value={dialect} onChange={onDialect} />
      <Choice
        label="Layout"
        choices={ownLayout ? { [layout]: `${ownLayout}, from Other options` } : LAYOUTS}
        value={layout}
        isDisabled={ownLayout !== undefined}
        onChange={onLayout}
      />
    </div>
  );
}
