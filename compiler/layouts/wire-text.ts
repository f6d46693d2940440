/** Tests on a string that is still encoded. */
import { type Code, join, js, list, OPERATORS } from '../emit/code.js';
import type { TextTest } from '../emit/operand.js';
import { patternConstant } from '../emit/text-tests.js';
import type { Unit } from '../emit/unit.js';

/** Up to so many, comparing one by one beats hashing. */
const LONGEST_CHAIN = 3;

/**
 * One character for each byte of the text's UTF-8. A lone surrogate gets the bytes that its code point
 * would have, which keep its place in the order and occur in no well-formed string.
 */
export function byteText(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return text;
  return text.replace(/[^\0-\x7f]/gu, (character) => {
    const point = character.codePointAt(0) as number;
    const trailing = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    const bytes = [((0xff80 >> trailing) & 0xff) | (point >> (6 * trailing))];
    for (let rest = trailing - 1; rest >= 0; rest--)
      bytes.push(0x80 | ((point >> (6 * rest)) & 0x3f));
    return String.fromCharCode(...bytes);
  });
}

export function testBytes(unit: Unit, bytes: Code, at: Code, test: TextTest): Code {
  const equals = (text: string): Code => unit.call('textEquals', bytes, at, byteText(text));
  switch (test.kind) {
    case 'compare':
      if (test.comparator === '=') return equals(test.text);
      if (test.comparator === '<>') return js`!${equals(test.text)}`;
      return js`${unit.call('textOrder', bytes, at, byteText(test.text))} ${OPERATORS[test.comparator]} 0`;
    case 'inSet': {
      const texts = test.set.members as readonly string[];
      if (texts.length <= LONGEST_CHAIN) return js`(${join(texts.map(equals), js` || `)})`;
      const set = unit.hoist(
        'set',
        unit.construct('ByteTextSet', js`[${list(texts.map(byteText))}]`),
      );
      return unit.call('textIsIn', bytes, at, set);
    }
    case 'match': {
      const pattern = test.pattern.map((segment) =>
        segment.map((part) => (typeof part === 'string' ? byteText(part) : part)),
      );
      return unit.call('textIsLike', bytes, at, patternConstant(unit, pattern));
    }
  }
}
