import type { Scope } from '../front/check/scope.js';
import type { Path } from '../tree/span.js';
import { type JsonPosition, jsonPositionAt } from './json-position.js';
import { completionsOf, offersFor } from './matching.js';
import type { Completion, Offer } from './offer.js';
import { patternOffersAt } from './pattern-offers.js';

/** What fits at an offset in the unfinished JSON of a bare pattern, whose top stands at `path` in the message. */
export function completePattern(
  text: string,
  offset: number,
  scope: Scope,
  path: Path = [],
): Completion[] {
  const position = text.length <= scope.limits.maxLength ? jsonPositionAt(text, offset) : undefined;
  return position ? completionsInJson(patternOffersAt(position, scope, path), position) : [];
}

export function completionsInJson(
  offers: readonly Offer[],
  { typed, isQuoted, span }: JsonPosition,
): Completion[] {
  const ofKind = isQuoted ? offers.filter(({ label }) => label.startsWith('"')) : offers;
  return completionsOf(offersFor(typed, ofKind), span);
}
