/** Message selectors of Jakarta Messaging 3.1, with the Apache brokers' additions. */
import { Timestamp } from '../../runtime/index.js';
import { ALWAYS_RESERVED, BadLiteral, type Dialect, spellName } from './dialect.js';
import { isHeaderLike, jmsHeaderName, resolveJmsName } from './jms-names.js';
import { readFloat, readInteger, spellSimpleValue } from './literals.js';

const LARGEST_LONG = 2n ** 63n - 1n;

export const jms: Dialect = {
  name: 'jms',
  structuredKey: 'jms',
  rules: 'JMS',
  reserved: new Set([...ALWAYS_RESERVED, 'BETWEEN']),
  bareName: /^[\p{L}\p{Nl}\p{Sc}\p{Pc}][\p{L}\p{Nl}\p{Sc}\p{Pc}\p{Nd}\p{Mn}\p{Mc}]*/u,
  doubleQuotes: 'name',
  hasSections: false,
  doublesOpenBracket: false,
  hasBangEquals: false,
  hasVendorFunctions: false,
  blankMatchesAll: true,
  needsLiteralOperands: true,
  functions: new Map(),
  resolve: resolveJmsName,

  readNumber(text, isNegated) {
    const largest = isNegated ? LARGEST_LONG + 1n : LARGEST_LONG;
    const digits = text.replace(/l$/i, '');
    if (/^(0|[1-9]\d*|0x[\da-f]+)$/i.test(digits)) return readInteger(digits, largest);
    if (/^0[0-7]+$/.test(digits)) return readInteger(`0o${digits}`, largest);
    if (digits === text && !/^(\d+|0x)$/i.test(text)) {
      return readFloat(text.replace(/[df]$/i, ''), /f$/i.test(text) ? Math.fround : Number);
    }
    const hint = 'As in Java, a leading 0 means octal, 0x hex, and only an integer takes L.';
    return new BadLiteral('is not a number', hint);
  },

  quoteName: (name) => `"${name.replaceAll('"', '""')}"`,

  spellPlace(place) {
    const { name } = place;
    return (
      jmsHeaderName(place) ?? (isHeaderLike(name) ? jms.quoteName(name) : spellName(jms, name))
    );
  },

  spellValue: (value) =>
    spellSimpleValue(value instanceof Timestamp ? value.milliseconds : value, LARGEST_LONG),
};
