/** Tests on a string that is still encoded. */
import { byteText } from '../../runtime/index.js';
import { type Code, join, js, list, OPERATORS } from '../emit/code.js';
import type { TextTest } from '../emit/operand.js';
import { isChain, patternConstant } from '../emit/text-tests.js';
import type { Unit } from '../emit/unit.js';
import { isAsciiText } from '../shapes/lift.js';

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
