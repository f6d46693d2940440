/** Whether the letters after the cursor are the rest of the word that is being typed, or the next word. */
import { nearest } from '../diagnostics/nearest.js';
import { offersStarting, spellingsOf } from './matching.js';
import type { Offer } from './offer.js';

/** `offers` are all that fit the place. In doubt it is the next word, since to lose one is worse than to keep one. */
export function isRestOfWord(typed: string, tail: string, offers: readonly Offer[]): boolean {
  if (offersStarting(typed + tail, offers).length > 0) return true;
  const lowered = (some: readonly Offer[]): string[] =>
    some.flatMap(spellingsOf).map((spelling) => spelling.toLowerCase());
  const end = tail.toLowerCase();
  if (lowered(offers).includes(end)) return false;
  const meant = lowered(offersStarting(typed, offers));
  return meant.some((each) => each.endsWith(end)) || nearest(typed + tail, meant) !== undefined;
}
