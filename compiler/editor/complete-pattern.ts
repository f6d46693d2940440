import type { Scope } from '../front/check/scope.js';
import type { Path } from '../tree/span.js';
import { type JsonPosition, jsonPositionAt } from './json-position.js';
import { completionsOf, offersNear, offersStarting } from './matching.js';
import type { Completion } from './offer.js';
import { patternOffersAt } from './pattern-offers.js';

/** What fits at an offset in the unfinished JSON of a bare pattern, whose top stands at `path` in the message. */
export function completePattern(
  text: string,
  offset: number,
  scope: Scope,
  path: Path = [],
): Completion[] {
  const position = text.length <= scope.limits.maxLength ? jsonPositionAt(text, offset) : undefined;
  return position ? completionsInPattern(position, scope, path) : [];
}

export function completionsInPattern(
  position: JsonPosition,
  scope: Scope,
  top: Path,
): Completion[] {
  const { typed, isQuoted, span } = position;
  const all = patternOffersAt(position, scope, top).filter(
    ({ label }) => !isQuoted || label.startsWith('"'),
  );
  const starting = offersStarting(typed, all);
  return completionsOf(starting.length > 0 ? starting : offersNear(typed, all), span);
}
