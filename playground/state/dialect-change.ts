import { isPatternForm, PATTERN_FORMS } from './pattern-forms.js';
import type { Trial } from './state.js';

/** A dialect may bring its own layout. The user's comes back with the next one. */
export function withDialect(trial: Trial, dialect: Trial['dialect']): Partial<Trial> {
  const own = trial.displaced || trial.layout;
  const layout = layoutFor(dialect, own, trial.messages);
  return { dialect, layout, displaced: layout === own ? '' : own };
}

/** An event is seldom an AMQP message. Any other layout may be meant, and the results say so if it does not fit. */
function layoutFor(
  dialect: Trial['dialect'],
  own: Trial['layout'],
  messages: string,
): Trial['layout'] {
  const needed = isPatternForm(dialect)
    ? PATTERN_FORMS[dialect].layout
    : dialect === 'event'
      ? 'json'
      : own;
  if (needed !== 'json') return needed;
  return own === 'rhea' && !messages.includes('"application_properties"') ? 'json' : own;
}
