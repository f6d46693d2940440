import { numberOf } from '../../../runtime/index.js';
import type { Problem } from '../../diagnostics/diagnostic.js';
import { type Correct } from '../../diagnostics/edit.js';
import { suggested } from '../../diagnostics/nearest.js';
import { excerpt, oneOf, quote } from '../../diagnostics/quote.js';
import { event } from '../../dialects/event.js';
import { spellText } from '../../dialects/literals.js';
import { print } from '../../dialects/print.js';
import type { Expression } from '../../tree/expression.js';
import type { JsonScalar, Outline } from './outline.js';
import { outlineOf } from './schema.js';

const MOST_VALUES_SHOWN = 12;

/** For an equality of a field with a constant that the schema's enum lacks. */
export function strangeValue(
  schema: Outline,
  field: Expression,
  constant: Expression,
  correct: Correct<JsonScalar>,
): Problem | undefined {
  if (field.kind !== 'field' || field.place.convert || constant.kind !== 'constant')
    return undefined;
  const value = numberOf(constant.value) ?? constant.value;
  const values = outlineOf(schema, field)?.values;
  if (typeof value === 'object' || !values || values.includes(value as JsonScalar))
    return undefined;
  const spelt = values.map(spell);
  const shown = oneOf(spelt.slice(0, MOST_VALUES_SHOWN).map(excerpt));
  const fallback = `It is ${spelt.length > MOST_VALUES_SHOWN ? 'such as ' : ''}${shown || 'null'}.`;
  return {
    code: 'unknown-value',
    message: `By the schema, ${quote(print(field, event))} is never ${excerpt(spell(value))}.`,
    span: constant.span,
    ...(typeof value === 'string'
      ? suggested(spell(value), spelt, fallback, (meant) =>
          correct(values[spelt.indexOf(meant)] as JsonScalar),
        )
      : { hint: fallback }),
  };
}

function spell(value: JsonScalar | bigint): string {
  return typeof value === 'string' ? spellText(value) : String(value);
}
