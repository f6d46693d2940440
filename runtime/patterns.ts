/** What structured filters ask that SQL cannot. Like them, these are never unknown. */
import { MALFORMED_MESSAGE, Opaque, type Value } from './values.js';

export function isMap(value: Value): Value {
  return value === MALFORMED_MESSAGE ? value : value instanceof Opaque && value.kind === 'map';
}

/** A list may be longer than its reference, unless either is an array. */
export function holdsItems(value: Value, count: Value, isArray: Value): Value {
  if (!(value instanceof Opaque)) return value === MALFORMED_MESSAGE && value;
  if (value.kind === 'list' && !isArray) return value.size >= (count as number);
  return (value.kind === 'list' || value.kind === 'array') && value.size === count;
}

/**
 * Matches dot-separated words, where `*` is one word and `#` any number. On a mismatch only the last
 * `#` takes a word more: an earlier one could do nothing that it cannot.
 */
export function matchesTopic(subject: Value, topic: Value): Value {
  if (typeof subject !== 'string' || typeof topic !== 'string')
    return subject === MALFORMED_MESSAGE && subject;
  let [word, wanted, retryWord, retryWanted] = [0, 0, 0, -1];
  while (word <= subject.length) {
    const [wordEnd, wantedEnd] = [endOfWord(subject, word), endOfWord(topic, wanted)];
    const wildcard = wantedEnd === wanted + 1 ? topic[wanted] : '';
    if (wildcard === '#') {
      retryWanted = wanted = wantedEnd + 1;
      retryWord = word;
    } else if (
      wanted <= topic.length &&
      (wildcard === '*' ||
        (wordEnd - word === wantedEnd - wanted &&
          subject.startsWith(topic.slice(wanted, wantedEnd), word)))
    ) {
      word = wordEnd + 1;
      wanted = wantedEnd + 1;
    } else if (retryWanted >= 0) {
      word = retryWord = endOfWord(subject, retryWord) + 1;
      wanted = retryWanted;
    } else {
      return false;
    }
  }
  while (topic[wanted] === '#' && endOfWord(topic, wanted) === wanted + 1) wanted += 2;
  return wanted > topic.length;
}

function endOfWord(text: string, start: number): number {
  const dot = text.indexOf('.', start);
  return dot < 0 ? text.length : dot;
}
