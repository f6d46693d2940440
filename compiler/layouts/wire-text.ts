/** Tests on a string that is still encoded. */
import { type Code, join, js, list, OPERATORS } from '../emit/code.js';
import type { TextTest } from '../emit/operand.js';
import { isChain, patternConstant } from '../emit/text-tests.js';
import type { Unit } from '../emit/unit.js';
import { isAsciiText } from '../shapes/lift.js';

/**
 * One character for each byte of the text's UTF-8. A lone surrogate gets the bytes that its code point
 * would have, which keep its place in the order and occur in no well-formed string.
 */
export function byteText(text: string): string {
  if (isAsciiText(text)) return text;
  return text.replace(/[^\0-\x7f]/gu, (character) => {
    const point = character.codePointAt(0) as number;
    const trailing = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    const bytes = [((0xff80 >> trailing) & 0xff) | (point >> (6 * trailing))];
    for (let rest = trailing - 1; rest >= 0; rest--)
      bytes.push(0x80 | ((point >> (6 * rest)) & 0x3f));
    return String.fromCharCode(...bytes);
  });
}

/** Undefined where a shape's literal is not byte text as it is, or is a set of strings. */
export function testBytes(unit: Unit, bytes: Code, at: Code, test: TextTest): Code | undefined {
  const { lifted } = test;
  if (lifted && !textsOf(test).every(isAsciiText)) return undefined;
  const literal = (text: string, index = 0): Code | string => lifted?.(index) ?? byteText(text);
  const equals = (text: string, index = 0): Code =>
    unit.call('textEquals', bytes, at, literal(text, index));
  switch (test.kind) {
    case 'compare':
      if (test.comparator === '=') return equals(test.text);
      if (test.comparator === '<>') return js`!${equals(test.text)}`;
      return js`${unit.call('textOrder', bytes, at, literal(test.text))} ${OPERATORS[test.comparator]} 0`;
    case 'inSet': {
      if (isChain(test.set)) return js`(${join(textsOf(test).map(equals), js` || `)})`;
      if (lifted) return undefined;
      const set = unit.hoist(
        'set',
        unit.construct('ByteTextSet', js`[${list(textsOf(test).map(byteText))}]`),
      );
      return unit.call('textIsIn', bytes, at, set);
    }
    case 'match': {
      const pattern = test.pattern.map((segment) =>
        segment.map((part) => (typeof part === 'string' ? byteText(part) : part)),
      );
      return unit.call('textIsLike', bytes, at, patternConstant(unit, pattern, lifted));
    }
  }
}

function textsOf(test: TextTest): readonly string[] {
  if (test.kind === 'compare') return [test.text];
  return test.kind === 'inSet' ? (test.set.members as string[]) : test.pattern.flat().map(String);
}
