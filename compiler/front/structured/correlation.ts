/** Service Bus's correlation filter: equality on each field that is given. */
import { renaming } from '../../diagnostics/edit.js';
import { suggested } from '../../diagnostics/nearest.js';
import { oneOf, quote } from '../../diagnostics/quote.js';
import { SYSTEM_PROPERTIES, userProperty } from '../../dialects/azure-names.js';
import type { Place } from '../../tree/expression.js';
import { ANY, type Type } from '../../tree/types.js';
import { BROKEN, junction, located, type Lowered } from './lowered.js';
import { fieldAt, matchReference } from './references.js';
import type { CorrelationRule } from './rule-forms.js';
import { entriesIn, type Part, type Parts } from './rule-parts.js';

const FIELDS = new Map(
  Array.from(SYSTEM_PROPERTIES, ([name, field]) => [
    name.charAt(0).toLowerCase() + name.slice(1),
    field,
  ]),
);
const KEYS = [...FIELDS.keys(), 'applicationProperties'];

/** Reads the body of `{ correlation }`, which may name any system property. */
export function correlationIn(body: Part): CorrelationRule {
  const fields = new Map(entriesIn(body));
  const given = fields.get('applicationProperties');
  fields.delete('applicationProperties');
  const properties = new Map(given && entriesIn(given));
  return { kind: 'correlation', context: body.context, fields, properties, holdsOnlyText: false };
}

export function lowerCorrelation({ fields, properties }: CorrelationRule): Lowered {
  const parts = lowerEach(fields, systemEquality);
  if (properties.size > 0) {
    const own = lowerEach(properties, (name, part) => equality(userProperty(name), ANY, part));
    parts.push(['applicationProperties', allOf(own)]);
  }
  return allOf(parts);
}

type Named = [name: string, lowered: Lowered];

function lowerEach(parts: Parts, lower: (name: string, part: Part) => Lowered): Named[] {
  return Array.from(parts, ([name, part]) => [name, located(lower(name, part), part.context)]);
}

function allOf(parts: readonly Named[]): Lowered {
  return {
    condition: junction(
      'and',
      parts.map(([, { condition }]) => condition),
    ),
    plain: Object.fromEntries(parts.map(([key, { plain }]) => [key, plain])),
  };
}

function systemEquality(key: string, part: Part): Lowered {
  const field = FIELDS.get(key);
  if (field) return equality(field, field.type, part);
  return part.context.error(
    'unknown-field',
    `A correlation filter has no field ${quote(key)}.`,
    suggested(key, KEYS, `Use ${oneOf(KEYS)}.`, (meant) => renaming(part.context.path, meant)),
  );
}

function equality(place: Place, type: Type, { value, context }: Part): Lowered {
  const field = fieldAt(place, type, context);
  return field ? matchReference(field, value, context, false) : BROKEN;
}
