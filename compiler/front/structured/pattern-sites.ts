/** The places in an event that a pattern's keys lead to. */
import { type Correct, renaming } from '../../diagnostics/edit.js';
import type { Key } from './pattern-entries.js';
import { quote } from '../../diagnostics/quote.js';
import { event, placeInEvent } from '../../dialects/event.js';
import { metaPlace } from '../../dialects/meta-names.js';
import { print } from '../../dialects/print.js';
import type { Expression, Place } from '../../tree/expression.js';
import {
  type Condition,
  type Field,
  itemField,
  mapChildren,
  type Variable,
} from '../../tree/expression.js';
import { NO_SPAN } from '../../tree/span.js';
import { ANY, BOOLEAN, MAP } from '../../tree/types.js';
import { isNameForBody } from '../check/lookalikes.js';
import { outlineAt } from '../check/outline.js';
import { placeOn, unknownMeta } from '../check/own-fields.js';
import { likelySlip, notInLayout, unknownKey, wrongOperand } from '../check/problems.js';
import { outlineOf } from '../check/schema.js';
import { junction, negation } from './lowered.js';
import type { PartContext } from './part-context.js';

/** An object of the event: all those that the keys lead to, from a variable or from the top. */
export interface Site {
  readonly variable: Variable | undefined;
  readonly keys: readonly string[];
  /** Where the first key leads, if that is from the top. */
  readonly place?: Place;
  /** Whether every first key is an application property, even `body`. */
  readonly hasOnlyProperties?: boolean;
}

export const TOP: Site = { variable: undefined, keys: [] };

export function below(site: Site, { name, context }: Key): Site {
  const isTop = !site.variable && site.keys.length === 0;
  const keys = [...site.keys, name];
  if (!isTop) return { ...site, keys };
  const property = placeInEvent(name);
  const place = site.hasOnlyProperties
    ? property
    : (metaPlace(metaNameIn(name) ?? '') ?? placeOn(context.scope.layout, property));
  return { ...site, keys, place };
}

function metaNameIn(key: string): string | undefined {
  return /^META\((['"]?)(.*)\1\)$/i.exec(key)?.[2];
}

/** One for each key, each from the variable of the one before. */
export function objectRanges({ variable, keys, place }: Site): Field[] {
  const ranges: Field[] = [];
  for (const key of keys) {
    const outer = ranges.at(-1);
    const from = outer ? { name: '', range: outer } : variable;
    ranges.push(fieldOfSite({ variable: from, keys: [key], place }, 'objects'));
  }
  return ranges;
}

export function fieldOfSite({ variable, keys, place }: Site, spread: Field['spread']): Field {
  if (variable) return { ...itemField(variable, keys, ANY, NO_SPAN), spread };
  const [name = '', ...steps] = keys;
  return {
    kind: 'field',
    place: place ?? placeInEvent(name),
    steps,
    spread,
    type: ANY,
    span: NO_SPAN,
  };
}

export function someOf(range: Field, condition: Condition): Condition {
  const span = NO_SPAN;
  if (range.place.metaName) {
    // Such a field has one value at most.
    const operand = { ...range, spread: undefined };
    const isAbsent: Condition = {
      kind: 'isNull',
      rules: 'REFERENCE',
      operand,
      type: BOOLEAN,
      span,
    };
    return junction('and', [negation(isAbsent), withoutVariable(condition)]);
  }
  return {
    kind: 'quantifier',
    isEvery: false,
    range,
    variableName: '',
    condition,
    type: BOOLEAN,
    span,
  };
}

function withoutVariable<Node extends Expression>(node: Node): Node {
  return node.kind === 'field'
    ? { ...node, variable: undefined }
    : mapChildren(node, withoutVariable);
}

/** False after reporting that the message or the schema lacks the site's last key. */
export function isDeclared(site: Site, context: PartContext): boolean {
  const { schema, layout } = context.scope;
  const { variable, keys, place } = site;
  const key = keys.at(-1) as string;
  const isTop = !variable && keys.length === 1;
  const correct: Correct = (meant) => renaming(context.path, meant, key);
  if (isTop && place && !layout.holds(place))
    context.warn(notInLayout(quote(key), layout.name, NO_SPAN));
  const metaName = isTop ? metaNameIn(key) : undefined;
  if (metaName !== undefined && !place?.metaName)
    context.report(unknownMeta(metaName, NO_SPAN, correct));
  if (metaName !== undefined) return place?.metaName !== undefined;
  if (schema === undefined) return true;
  const outer = fieldOfSite({ variable, keys: keys.slice(0, -1) }, 'objects');
  const holder = isTop ? schema : outlineOf(schema, outer);
  // A schema may have the dots in a key of its own, below which nothing is checked.
  if (!holder || [...holder.entries.keys()].some((each) => each.startsWith(`${key}.`))) return true;
  if (!(holder.type & MAP)) {
    context.report(
      wrongOperand(quote(print(outer, event)), { ...outer, type: holder.type }, 'a key', MAP),
    );
    return false;
  }
  const slip = likelySlip(key, holder, NO_SPAN, correct);
  if (outlineAt(holder, key)) {
    if (slip) context.warn(slip);
    return true;
  }
  const shown = isTop ? 'the event' : quote(print(outer, event));
  context.report(unknownKey(shown, key, holder.entries.keys(), NO_SPAN, correct));
  return false;
}

/** For a key at the top that has a pattern inside. */
export function checkHolder({ place }: Site, context: PartContext): void {
  const { layout, schema } = context.scope;
  if (place?.metaName)
    context.error('bad-structure', 'This field has no keys.', 'Give it a list of tests.');
  else if (place && !place.isBody && !schema && isNameForBody(place.name, layout))
    context.warn({
      code: 'suspicious-name',
      message: `${quote(place.name)} is read as a header.`,
      span: NO_SPAN,
      hint: 'For the payload, write the key `body`. If the header is meant, declare it in a schema.',
      ...renaming(context.path, 'body', place.name),
    });
}
