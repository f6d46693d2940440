/** SQL filters of Azure Service Bus, which evaluates them as C# would. */
import { Timestamp } from '../../runtime/index.js';
import { ANY, BINARY, STRING } from '../tree/types.js';
import { DATE } from './amqp-functions.js';
import {
  quoteAzureName,
  resolveAzureName,
  SYSTEM_PROPERTIES,
  systemLookalike,
  systemName,
  systemNameFor,
} from './azure-names.js';
import { refusalOfService } from './azure-refusals.js';
import { ALWAYS_RESERVED, BadLiteral, spellName, type BuiltIn, type Dialect } from './dialect.js';
import {
  LARGEST_LONG,
  readFloat,
  readInteger,
  spellSimpleValue,
  spellTimestamp,
} from './literals.js';

const property: BuiltIn = {
  implementation: 'property',
  parameters: [{ name: 'name', type: STRING, example: 'a' }],
  result: ANY,
};

export const azure: Dialect<'azure'> = {
  name: 'azure',
  title: 'Service Bus',
  structuredKey: 'azure',
  rules: 'AZURE',
  toleratedRules: 'AMQP',
  reserved: new Set([...ALWAYS_RESERVED, 'EXISTS']),
  bareName: /^\p{L}[\p{L}\p{Nd}_]*/u,
  doubleQuotes: 'name',
  hasPaths: true,
  hasNestedValues: false,
  doublesOpenBracket: false,
  hasBangEquals: true,
  hasVendorFunctions: false,
  blankMatchesAll: false,
  needsLiteralOperands: false,
  takesEmptyName: true,
  parametersIgnoreCase: true,
  doubtsBareValues: true,
  brokerName: 'Service Bus',
  portableLength: 1024,
  functions: new Map([
    ['PROPERTY', property],
    ['P', property],
    ['NEWID', { implementation: 'newId', parameters: [], result: BINARY }],
    // The service lacks it, but canonical text needs it to write a parameter's date.
    ['DATE', DATE],
  ]),
  standardFields: Array.from(SYSTEM_PROPERTIES, ([name, place]) => ({
    qualifier: 'sys',
    name,
    place,
  })),
  sections: [],
  resolve: resolveAzureName,
  lookalikeOf: systemLookalike,
  refusalOf: refusalOfService,

  readNumber(text, isNegated) {
    if (/^\d+$/.test(text)) return readInteger(text, isNegated ? LARGEST_LONG + 1n : LARGEST_LONG);
    if (/^\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text)) return readFloat(text);
    return new BadLiteral('is not a number in azure', 'Write `7`, `7.0` or `0.5E-2`.');
  },

  quoteName: quoteAzureName,

  spellPlace(place) {
    const name = systemName(place);
    return name ? `sys.${name}` : spellName(azure, place.name);
  },

  spellField: systemNameFor,

  spellValue: (value) =>
    value instanceof Timestamp ? spellTimestamp(value) : spellSimpleValue(value, LARGEST_LONG),
};
