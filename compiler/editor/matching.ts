/** Which offers answer what has been typed. */
import { nearest } from '../diagnostics/nearest.js';
import type { Span } from '../tree/span.js';
import type { Completion, Offer } from './offer.js';

/** Those that the text is a slip for. */
export function offersNear(typed: string, offers: readonly Offer[]): Offer[] {
  const meant = nearest(typed, offers.flatMap(spellingsOf));
  return offers.filter((offer) => meant !== undefined && spellingsOf(offer).includes(meant));
}

export function offersStarting(typed: string, offers: readonly Offer[]): Offer[] {
  const start = typed.toLowerCase();
  return offers.filter((offer) =>
    spellingsOf(offer).some((spelling) => spelling.toLowerCase().startsWith(start)),
  );
}

export function spellingsOf({ label, aliases = [] }: Offer): string[] {
  return [label, ...aliases];
}

/** Of two with the same label the first stays, as a variable hides a property. */
export function completionsOf(offers: readonly Offer[], span: Span): Completion[] {
  const labels = new Set<string>();
  return offers
    .filter(({ label }) => labels.size < labels.add(label).size)
    .map(({ label, kind, detail }) => ({ label, kind, span, detail }));
}
