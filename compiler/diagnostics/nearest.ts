import { distance } from 'fastest-levenshtein';
import type { Advice, Correct } from './edit.js';

/** The candidate that `word` most likely misspells, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const wanted = word.toLowerCase();
  let best: string | undefined;
  let bestDistance = wanted.length < 3 ? 1 : wanted.length < 6 ? 2 : 3;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - wanted.length) >= bestDistance) continue;
    const known = candidate.toLowerCase();
    const edits = isSwap(wanted, known) ? 1 : distance(wanted, known);
    if (edits < bestDistance) [best, bestDistance] = [candidate, edits];
  }
  return best;
}

/** Two neighbouring letters swapped are one slip of the fingers, but two edits. */
function isSwap(word: string, known: string): boolean {
  const at = word.split('').findIndex((letter, index) => letter !== known[index]);
  const swapped = word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2);
  return at >= 0 && swapped === known;
}

/** "Did you mean …?" if a candidate is close, else the fallback. */
export function suggestion(word: string, candidates: Iterable<string>, fallback: string): string {
  return suggested(word, candidates, fallback, () => ({})).hint;
}

/** The same, with its correction. */
export function suggested(
  word: string,
  candidates: Iterable<string>,
  fallback: string,
  correct: Correct,
): Advice {
  const match = nearest(word, candidates);
  return match === undefined
    ? { hint: fallback }
    : { hint: `Did you mean \`${match}\`?`, ...correct(match) };
}
