/** The fields that a dialect knows without a schema. */
import { SYSTEM_PROPERTIES } from '../dialects/azure-names.js';
import type { Dialect } from '../dialects/dialect.js';
import type { DialectName } from '../dialects/index.js';
import { JMS_HEADERS } from '../dialects/jms-names.js';
import type { Place } from '../tree/expression.js';
import { KNOWN_FIELDS, SECTION_LETTERS, type Section, SECTIONS } from '../tree/sections.js';
import type { Type } from '../tree/types.js';

export interface StandardField {
  /** What stands before its dot, if it has one. */
  readonly qualifier?: string;
  readonly name: string;
  readonly place: Place & { readonly type: Type };
}

export interface Vocabulary {
  readonly fields: readonly StandardField[];
  /** The sections that a name can start with. */
  readonly sections: readonly Section[];
}

const VOCABULARIES: Readonly<Record<DialectName, () => Vocabulary>> = {
  amqp: () => ({
    fields: KNOWN_FIELDS.map((place) => ({
      qualifier: SECTION_LETTERS[place.section],
      name: place.name,
      place,
    })),
    sections: SECTIONS,
  }),
  jms: () => ({
    fields: Array.from(JMS_HEADERS, ([name, place]) => ({ name, place })),
    sections: [],
  }),
  azure: () => ({
    fields: Array.from(SYSTEM_PROPERTIES, ([name, place]) => ({ qualifier: 'sys', name, place })),
    sections: [],
  }),
  event: () => ({ fields: [], sections: [] }),
};

export function vocabularyOf({ name }: Dialect): Vocabulary {
  return VOCABULARIES[name as DialectName]();
}
