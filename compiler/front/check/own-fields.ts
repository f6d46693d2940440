/** In an event filter, what is no header: the payload, and the message's own fields. */
import type { Layout } from '../../back/emit/layout.js';
import { LAYOUTS } from '../../back/layouts/index.js';
import type { Problem } from '../../diagnostics/diagnostic.js';
import { type Correct, replacing } from '../../diagnostics/edit.js';
import { nearest } from '../../diagnostics/nearest.js';
import { oneOf, quote } from '../../diagnostics/quote.js';
import { spellText } from '../../dialects/literals.js';
import { META_NAMES, metaPlace } from '../../dialects/meta-names.js';
import type { Expression, Place } from '../../tree/expression.js';
import type { Span } from '../../tree/span.js';
import type { Syntax } from '../../tree/syntax.js';
import { type Context, reject } from './context.js';
import { notInLayout } from './problems.js';

/** On a layout without a payload, `body` is a name like any other. */
export function placeOn(layout: Layout, place: Place): Place {
  return place.isInEvent && place.name === 'body' && layout.withBody
    ? { ...place, isBody: true }
    : place;
}

export function checkMeta(context: Context, { args, span }: Syntax<'call'>): Expression {
  const { scope, reporter } = context;
  const [only] = args.length === 1 ? args : [];
  const name = only?.kind === 'literal' && typeof only.value === 'string' ? only.value : undefined;
  const place = metaPlace(name ?? '');
  if (place === undefined)
    return reject(
      context,
      unknownMeta(name ?? (only?.kind === 'reference' ? only.head.text : ''), span, (call) =>
        replacing(span, call),
      ),
    );
  if (!scope.layout.holds(place)) {
    const others = Object.values(LAYOUTS).flatMap((each) => (each.holds(place) ? each.name : []));
    const hint = `For that field, use the layout ${oneOf(others)}.`;
    reporter.warn({ ...notInLayout(reporter.quote(span), scope.layout.name, span), hint });
  }
  return { kind: 'field', place, steps: [], type: place.type, span };
}

export function unknownMeta(written: string, span: Span, correct: Correct): Problem {
  const meant = nearest(written, META_NAMES);
  const call = meant && `META(${spellText(meant)})`;
  return {
    code: 'unknown-field',
    message: "META takes the name of one of the message's own fields, in single quotes.",
    span,
    ...(call && correct(call)),
    hint: call
      ? `Did you mean ${quote(call)}?`
      : `Use ${oneOf(META_NAMES)}, or an annotation that starts with x-.`,
  };
}
