/** Matches one field against a reference value. The result is true or false, never unknown. */
import { renaming } from '../../diagnostics/edit.js';
import {
  Binary,
  fromHost,
  Opaque,
  Timestamp,
  toHost,
  toInteger,
  type Value,
} from '../../../runtime/index.js';
import { quote } from '../../diagnostics/quote.js';
import {
  type Condition,
  constant,
  type Expression,
  type Field,
  type FunctionName,
  type Place,
} from '../../tree/expression.js';
import { NO_SPAN } from '../../tree/span.js';
import { ANY, BOOLEAN, describeType, type Type, typeOf } from '../../tree/types.js';
import { readBeside } from '../check/counterparts.js';
import { notInLayout, unknownProperty } from '../check/problems.js';
import { propertyAt } from '../check/schema.js';
import { fits } from '../check/type-rules.js';
import { ArrayReference } from './definition.js';
import { BROKEN, junction, type Lowered } from './lowered.js';
import type { PartContext } from './part-context.js';

const span = NO_SPAN;

/** Undefined after reporting that the schema lacks it. */
export function fieldAt(place: Place, knownType: Type, context: PartContext): Field | undefined {
  const { schema, layout } = context.scope;
  if (!layout.holds(place)) context.warn(notInLayout(quote(place.name), layout.name, span));
  const isDeclared = schema !== undefined && place.section === 'application_properties';
  const type = isDeclared ? propertyAt(schema, place)?.type : knownType;
  if (type !== undefined) return { kind: 'field', place, steps: [], type, span };
  context.report(
    unknownProperty(place.name, schema?.entries.keys() ?? [], span, (meant) =>
      renaming(context.path, meant, place.name),
    ),
  );
  return undefined;
}

/** `hasModifiers`: whether a string may start with `&p:`, `&s:` or `&&`. */
export function matchReference(
  field: Field,
  raw: unknown,
  context: PartContext,
  hasModifiers: boolean,
): Lowered {
  const given = fromHost(raw);
  const value = typeof given === 'bigint' ? toInteger(given) : given;
  const isInvalidDate = value instanceof Timestamp && Number.isNaN(value.milliseconds);
  const isTooLarge = typeof given === 'bigint' && Number.isNaN(value);
  if (
    raw === undefined ||
    isInvalidDate ||
    isTooLarge ||
    (value instanceof Opaque && value.kind === 'foreign')
  ) {
    return context.error(
      'bad-structure',
      'This is no AMQP value.',
      'To match anything, write null or leave the entry out.',
    );
  }
  if (!fits(typeOf(value), field.type)) {
    const message = `The field is ${describeType(field.type)}, but the reference is ${describeType(typeOf(value))}.`;
    return context.error('type-mismatch', message, 'Unlike kinds never match.');
  }
  if (value === null) return { condition: constant(true, span), plain: null };
  if (value instanceof Opaque) {
    return value.kind === 'map'
      ? matchMap(field, raw, context, hasModifiers)
      : matchList(field, value, context, hasModifiers);
  }
  const own = value instanceof Binary ? new Binary(Uint8Array.from(value.bytes)) : value;
  context.spend(
    typeof own === 'string' ? own.length : own instanceof Binary ? own.bytes.length : 0,
  );
  if (hasModifiers && typeof own === 'string' && own.startsWith('&'))
    return matchModified(field, own, context);
  const subject = readBeside(context.scope, 'REFERENCE', field, typeOf(own));
  return { condition: equals(subject, own), plain: toHost(own) };
}

function matchModified(field: Field, reference: string, context: PartContext): Lowered {
  const [modifier, rest] = [reference.slice(0, 3), reference.slice(3)];
  if (modifier.startsWith('&&'))
    return { condition: equals(field, reference.slice(1)), plain: reference };
  if (modifier === '&p:') return { condition: hasParts(field, [rest, '']), plain: reference };
  if (modifier === '&s:') return { condition: hasParts(field, ['', rest]), plain: reference };
  const hint = 'Write &p: before a prefix, &s: before a suffix, or && for a leading &.';
  return context.error('bad-pattern', `${quote(reference)} starts with an unknown modifier.`, hint);
}

function matchMap(
  field: Field,
  raw: unknown,
  context: PartContext,
  hasModifiers: boolean,
): Lowered {
  const entries = context.entriesOf(raw, 'A reference is a simple value, a list or a map.');
  if (entries === undefined) return BROKEN;
  const parts = entries.map(([key, entry]) => {
    return [
      key,
      matchReference(inside(field, key, context), entry, context.at(key, 1), hasModifiers),
    ] as const;
  });
  return {
    condition: junction('and', [holds('isMap', field), ...parts.map(([, part]) => part.condition)]),
    plain: Object.fromEntries(parts.map(([key, part]) => [key, part.plain])),
  };
}

function matchList(
  field: Field,
  list: Opaque,
  context: PartContext,
  hasModifiers: boolean,
): Lowered {
  const items = list.contents() as unknown[];
  const isArray = list.kind === 'array' || items instanceof ArrayReference;
  const parts = Array.from(items, (item, index) =>
    matchReference(
      inside(field, constant(index, span), context),
      item,
      context.at(index, 1),
      hasModifiers,
    ),
  );
  const plain = parts.map((part) => part.plain);
  return {
    condition: junction('and', [
      holds('holdsItems', field, items.length, isArray),
      ...parts.map((part) => part.condition),
    ]),
    plain: isArray ? ArrayReference.from(plain) : plain,
  };
}

/** Each part of a nested reference repeats the way to it, and pays for that. */
function inside(field: Field, step: string | Expression, context: PartContext): Field {
  const steps = [...field.steps, step];
  context.spend(
    steps.reduce(
      (sum, each) => sum + (typeof each === 'string' ? each.length + 1 : 1),
      field.place.name.length,
    ),
  );
  return { ...field, steps, type: ANY };
}

export function equals(left: Field, value: Value): Condition {
  return {
    kind: 'comparison',
    rules: 'REFERENCE',
    comparator: '=',
    left,
    right: constant(value, span),
    type: BOOLEAN,
    span,
  };
}

/** Any run of characters lies between the parts. */
export function hasParts(operand: Field, parts: readonly string[]): Condition {
  const pattern = constant(parts.map((part) => part.replace(/[%_!]/g, '!$&')).join('%'), span);
  return {
    kind: 'like',
    rules: 'REFERENCE',
    operand,
    pattern,
    escape: constant('!', span),
    type: BOOLEAN,
    span,
  };
}

/** A test that the runtime makes. */
export function holds(
  implementation: FunctionName,
  field: Field,
  ...constants: Value[]
): Condition {
  const args = [field, ...constants.map((value) => constant(value, span))];
  const operand: Expression = {
    kind: 'call',
    name: implementation,
    implementation,
    args,
    type: BOOLEAN,
    span,
  };
  return { kind: 'truth', operand, type: BOOLEAN, span };
}
