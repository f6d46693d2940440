/** `action = myAction`: a string without its quotes reads as a second property. */
import type { Problem } from '../../diagnostics/diagnostic.js';
import { replacing } from '../../diagnostics/edit.js';
import { excerpt, quote } from '../../diagnostics/quote.js';
import { spellText } from '../../dialects/literals.js';
import type { Expression, Field } from '../../tree/expression.js';
import { STRING } from '../../tree/types.js';
import type { Scope } from './scope.js';

/** `nodes` are all those of the filter. A name that is declared, or stands elsewhere as a property, is one. */
export function bareValues(nodes: readonly Expression[], text: string, scope: Scope): Problem[] {
  if (scope.schema) return [];
  const isBare = (node: Expression): node is Field =>
    node.kind === 'field' && text.slice(node.span.start, node.span.end) === node.place.name;
  const suspects = new Set(nodes.flatMap(valuesIn).filter(isBare));
  const properties = new Set(
    nodes.map((node) => node.kind === 'field' && !suspects.has(node) && node.place.name),
  );
  return [...suspects]
    .filter(({ place: { name } }) => !properties.has(name) && !scope.layout.declares?.(name))
    .map(({ place: { name }, span }) => ({
      code: 'suspicious-name',
      message: `This compares two properties, as ${quote(name)} has no quotes.`,
      span,
      hint: `For a string, write '${excerpt(name)}'. If the property is meant, write ${quote(`user.${name}`)}.`,
      ...replacing(span, spellText(name)),
    }));
}

/** What a field that may hold a string is tested for equality with. */
function valuesIn(node: Expression): readonly Expression[] {
  const [subject, values] =
    node.kind === 'in'
      ? [node.operand, node.items]
      : node.kind === 'comparison' && (node.comparator === '=' || node.comparator === '<>')
        ? [node.left, [node.right]]
        : [];
  return subject?.kind === 'field' && subject.type & STRING ? (values ?? []) : [];
}
