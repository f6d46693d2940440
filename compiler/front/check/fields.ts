import { type Correct, replacing, withAdvice } from '../../diagnostics/edit.js';
import { type Resolved, spellName } from '../../dialects/dialect.js';
import {
  type Condition,
  constant,
  type Constant,
  type Expression,
  type Field,
  itemField,
} from '../../tree/expression.js';
import type { Span } from '../../tree/span.js';
import { isName, type Syntax } from '../../tree/syntax.js';
import { ANY, BOOLEAN, LIST, MAP, NUMBER } from '../../tree/types.js';
import { type Context, demand, reject } from './context.js';
import { adviceOnProperty, adviceOnUnresolved, sectionAsProperty } from './lookalikes.js';
import { type Outline, outlineAt } from './outline.js';
import { placeOn } from './own-fields.js';
import { likelySlip, notInLayout, notInMessages, unknownKey, unknownProperty } from './problems.js';
import { itemAt, outlineOf } from './schema.js';

export function checkField(context: Context, reference: Syntax<'reference'>): Expression {
  const { span } = reference;
  const resolved = resolve(context, reference);
  if (resolved === undefined) return constant(null, span);
  const { place, type, otherwise } = resolved;
  const written: Field = { kind: 'field', place, steps: [], type, span };
  if (resolved.isUnknowable) {
    context.reporter.warn(notInMessages(context.reporter.quote(span), span));
    return { ...constant(null, span), written };
  }
  if (otherwise === undefined) return fieldOf(context, resolved, reference);
  const args = [written, fieldOf(context, { ...resolved, place: otherwise }, reference)];
  return { kind: 'call', name: '', implementation: 'firstKnown', args, type, span, written };
}

export function checkExists(context: Context, { reference, span }: Syntax<'exists'>): Condition {
  const resolved = resolve(context, reference);
  if (resolved === undefined) return constant(null, span);
  const { place, type, alwaysExists } = resolved;
  const field: Field | Constant = alwaysExists
    ? { kind: 'field', place, steps: [], type, span: reference.span }
    : fieldOf(context, resolved, reference);
  if (field.kind !== 'field') return field;
  const written: Condition = { kind: 'exists', field, type: BOOLEAN, span };
  return alwaysExists ? { ...constant(true, span), written } : written;
}

function resolve(
  { scope, reporter }: Context,
  reference: Syntax<'reference'>,
): Resolved | undefined {
  const resolved = scope.dialect.resolve(reference, reporter);
  if (resolved === undefined)
    reporter.amendAdvice(adviceOnUnresolved(reference, reporter.text, scope));
  return resolved?.place.isInEvent
    ? { ...resolved, place: placeOn(scope.layout, resolved.place) }
    : resolved;
}

function fieldOf(
  context: Context,
  resolved: Resolved,
  reference: Syntax<'reference'>,
): Field | Constant {
  const { scope, reporter } = context;
  const { place } = resolved;
  const { span, head } = reference;
  const variable = context.variables.findLast(({ name }) => name === head.text);
  const start: Field = variable
    ? itemField(variable, [], ANY, span)
    : { kind: 'field', place, steps: [], type: resolved.type, span };
  const outline = outlineOf(scope.schema, start);
  if (variable) return withSteps(context, start, outline, resolved.steps);
  if (scope.schema && place.section === 'application_properties') {
    if (!outline) return rejectUndeclared(context, resolved, reference);
    if (!place.ignoresCase)
      warnOfSlip(
        context,
        place.name,
        scope.schema,
        head.span,
        asProperty(context, resolved, reference),
      );
  }
  if (!scope.layout.holds(place)) {
    const problem = notInLayout(reporter.quote(span), scope.layout.name, span);
    const advice = sectionAsProperty(reference, reporter.text, scope);
    reporter.warn(
      withAdvice(problem, advice && { ...advice, hint: `${advice.hint} ${problem.hint}` }),
    );
  }
  return withSteps(context, start, outline, resolved.steps);
}

function withSteps(
  context: Context,
  start: Field,
  ofStart: Outline | undefined,
  written: Resolved['steps'],
): Field | Constant {
  let [outline, type] = [ofStart, ofStart?.type ?? start.type];
  if (written.length === 0) return type === start.type ? start : { ...start, type };
  const steps: Field['steps'][number][] = [];
  for (const step of written) {
    const holder = { ...start, type, span: { start: start.span.start, end: step.span.start - 1 } };
    const [wanted, user] = isName(step) ? [MAP, 'a key'] : [LIST, 'an index'];
    const fits = demand(context, holder, wanted, user) === holder;
    if (!fits) outline = undefined;
    if (isName(step)) {
      const asKey: Correct = (meant) =>
        replacing(step.span, spellName(context.scope.dialect, meant));
      const inner = outline && outlineAt(outline, step.text);
      if (outline && !inner) {
        const shown = context.reporter.quote(holder.span);
        return reject(
          context,
          unknownKey(shown, step.text, outline.entries.keys(), step.span, asKey),
        );
      }
      if (outline) warnOfSlip(context, step.text, outline, step.span, asKey);
      steps.push(step.text);
      outline = inner;
    } else {
      const index = demand(context, context.expression(step), NUMBER, 'an index');
      steps.push(index);
      outline = outline && itemAt(outline, index);
    }
    type = outline?.type ?? ANY;
  }
  return { ...start, steps, type };
}

function warnOfSlip(
  { reporter }: Context,
  key: string,
  holder: Outline,
  span: Span,
  correct: Correct,
): void {
  const slip = likelySlip(key, holder, span, correct);
  if (slip) reporter.warn(slip);
}

/** Replaces the property's name, and keeps the prefix before it and the steps after it. */
function asProperty(
  { scope: { dialect } }: Context,
  { place, steps }: Resolved,
  reference: Syntax<'reference'>,
): Correct {
  const afterPrefix = reference.steps.length > steps.length ? reference.steps[0] : undefined;
  return (name) =>
    afterPrefix
      ? replacing(afterPrefix.span, spellName(dialect, name))
      : replacing(
          reference.head.span,
          dialect.spellPlace({ section: place.section, name }, steps.length > 0),
        );
}

function rejectUndeclared(
  context: Context,
  resolved: Resolved,
  reference: Syntax<'reference'>,
): Constant {
  const { scope, reporter } = context;
  const { span } = reference;
  const { place, steps } = resolved;
  const known = scope.schema?.entries.keys() ?? [];
  const problem = unknownProperty(
    place.name,
    known,
    span,
    asProperty(context, resolved, reference),
  );
  const keys = steps.filter(isName).map(({ text }) => text);
  const advice =
    sectionAsProperty(reference, reporter.text, scope) ??
    adviceOnProperty({ place, steps: keys, span }, reporter.text, scope);
  return reject(context, withAdvice(problem, advice));
}

/** The application property that an expression names. */
export function namedProperty(context: Context, name: Expression, span: Span): Expression {
  if (name.kind === 'constant' && typeof name.value === 'string' && /^\P{Cc}+$/u.test(name.value)) {
    return checkField(context, {
      kind: 'reference',
      head: { text: name.value, isQuoted: true, span },
      steps: [],
      span,
    });
  }
  const place = {
    section: 'application_properties',
    name: '',
    ignoresCase: true,
    keepsNull: true,
    isComputed: true,
  } as const;
  return { kind: 'field', place, steps: [name], type: ANY, span };
}
