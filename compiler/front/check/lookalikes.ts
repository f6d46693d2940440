/** Names that are read as application properties, and look meant for something else. */
import type { OwnField } from '../../back/emit/layout.js';
import type { Problem } from '../../diagnostics/diagnostic.js';
import { type Advice, replacing } from '../../diagnostics/edit.js';
import { excerpt, quote } from '../../diagnostics/quote.js';
import type { Dialect } from '../../dialects/dialect.js';
import { spellName } from '../../dialects/dialect.js';
import { event } from '../../dialects/event.js';
import {
  artemisAnnotation,
  foreignName,
  howToRead,
  plainSpellingOf,
  type ForeignName,
} from '../../dialects/foreign-names.js';
import type { MessageLayout } from '../../back/layouts/objects/message-layout.js';
import { isProperty, type Field } from '../../tree/expression.js';
import { sectionNamed } from '../../tree/sections.js';
import { isName, type Syntax } from '../../tree/syntax.js';
import { seesBody, type Scope } from './scope.js';

/** A name, and the keys that follow it. */
type Words = readonly [string, ...string[]];

/** A hint, and what it says to write for the first `count` words. */
interface Respelling {
  readonly hint: string;
  readonly meant?: string;
  readonly count?: number;
}

function placed(
  respelling: Respelling | undefined,
  words: Words,
  text: string,
  start: number,
): Advice | undefined {
  if (respelling === undefined) return undefined;
  const { hint, meant, count } = respelling;
  const written = words.slice(0, count).join('.');
  const span = { start, end: start + written.length };
  return { hint, ...replacing(span, text.startsWith(written, start) ? meant : undefined) };
}

/** Under a schema there is nothing to find: it has declared every property that compiles. */
export function lookalike(field: Field, text: string, scope: Scope): Problem | undefined {
  const { place, steps, span } = field;
  const { name } = place;
  if (!isProperty(place) || place.isComputed || field.variable) return undefined;
  if (scope.schema || scope.layout.declares?.(name)) return undefined;
  const advice = adviceOnProperty(field, text, scope);
  if (advice === undefined) return undefined;
  const isBare = text.startsWith(name, span.start);
  const quiet = isBare
    ? `write ${excerpt(scope.dialect.quoteName(name))}`
    : 'declare it in a schema';
  return {
    code: 'suspicious-name',
    message: `${quote(name)} is read as an application property.`,
    span: isBare && steps.length > 0 ? { ...span, end: span.start + name.length } : span,
    ...advice,
    hint: `${advice.hint} If the property is meant, ${quiet}.`,
  };
}

export function adviceOnProperty(
  { place, steps, span }: Pick<Field, 'place' | 'steps' | 'span'>,
  text: string,
  scope: Scope,
): Advice | undefined {
  const { name, isInEvent, isBody } = place;
  if (isBody)
    return {
      hint: 'Declare it in the schema, beside the headers: the payload is the property `body`.',
    };
  const payload = seesBody(scope) ? scope.schema?.entries.get('body') : undefined;
  if (payload?.outline().entries.has(name))
    return {
      hint: `Did you mean ${quote(`body.${spellName(event, name)}`)}?`,
      ...replacing({ start: span.start, end: span.start }, 'body.'),
    };
  if (isInEvent && !text.startsWith(name, span.start)) return undefined;
  if (!text.startsWith(name, span.start)) {
    // Quotes show that the name is meant, unless it cannot be written without them.
    const foreign = /["[]/.test(text.charAt(span.start)) ? artemisAnnotation(name) : undefined;
    const { hint, meant } = foreign ? adviceOnForeignName(foreign, scope) : {};
    return hint === undefined
      ? undefined
      : { hint, ...replacing(span, steps.length === 0 ? meant : undefined) };
  }
  const words: Words = [name, ...steps.filter((step) => typeof step === 'string')];
  const respelling = adviceOnOthersName(words, scope) ?? adviceOnSlip(words, scope);
  return placed(respelling, words, text, span.start);
}

function adviceOnSlip([name, key]: Words, { dialect, layout }: Scope): Respelling | undefined {
  const found = dialect.lookalikeOf(name, key);
  return found && layout.holds(found.place)
    ? { hint: found.hint, meant: found.name, count: 1 }
    : undefined;
}

/** A better hint than the dialect's, for a reference that it has refused. */
export function adviceOnUnresolved(
  reference: Syntax<'reference'>,
  text: string,
  scope: Scope,
): Advice | undefined {
  const { head, steps } = reference;
  if (head.isQuoted) return undefined;
  const words: Words = [head.text, ...steps.filter(isName).map((step) => step.text)];
  return (
    placed(adviceOnOthersName(words, scope), words, text, head.span.start) ??
    sectionAsProperty(reference, text, scope)
  );
}

/** `properties.plan`, where messages have no such section, or the schema has such a property. */
export function sectionAsProperty(
  { head, steps, span }: Syntax<'reference'>,
  text: string,
  { dialect, layout, schema }: Scope,
): Advice | undefined {
  const section = head.isQuoted || steps.length === 0 ? undefined : sectionNamed(head.text);
  if (section === undefined || !dialect.sections.includes(section)) return undefined;
  if (!schema?.entries.has(head.text) && !layout.isRecord) return undefined;
  const spelling = dialect.quoteName(head.text) + text.slice(head.span.end, span.end);
  const hint = `${quote(`${head.text}.`)} names a section of an AMQP message. For a property of that name, write ${quote(spelling)}, or use the event dialect.`;
  return { hint, ...replacing(head.span, dialect.quoteName(head.text)) };
}

function adviceOnOthersName(words: Words, scope: Scope): Respelling | undefined {
  const [name, key] = words;
  if (key !== undefined && isNameForBody(name, scope.layout))
    return adviceOnBody(words, scope.dialect);
  const own = ownFieldAt(words, scope);
  if (own !== undefined) return adviceOnOwnField(own, words, scope);
  // Other dialects' names are everyday paths in an event.
  if (scope.dialect.seesBody) return undefined;
  const foreign = foreignName(name, key);
  const isOurs = foreign?.owner === 'AMQP' && scope.dialect.hasNestedValues;
  return foreign && !isOurs ? { ...adviceOnForeignName(foreign, scope), count: 2 } : undefined;
}

function adviceOnForeignName(
  { owner, place }: ForeignName,
  { dialect, layout }: Scope,
): Respelling {
  const origin = `This is how ${owner} names a field`;
  if (place === undefined) return { hint: `${origin} that no message carries.` };
  if (!layout.holds(place))
    return { hint: `${origin} that messages of the ${layout.name} layout lack.` };
  return {
    hint: `${origin}. ${howToRead(place, dialect)}`,
    meant: plainSpellingOf(place, dialect),
  };
}

/** What people call a payload, and what the layout's library does. */
export function isNameForBody(name: string, { paths }: MessageLayout): boolean {
  if (paths.readsLambdaRecords) return false;
  return paths.bodyWays.some(
    (keys) => /^(body|payload|value)$/i.test(name) || keys.at(-1) === name,
  );
}

function adviceOnBody([, ...keys]: Words, { name, seesBody }: Dialect): Respelling {
  const spelling = quote(['body', ...keys.map((key) => spellName(event, key))].join('.'));
  return seesBody
    ? { hint: `For the payload, write ${spelling}.`, meant: 'body', count: 1 }
    : {
        hint: `The ${name} dialect cannot see the payload. Use the event dialect, and write ${spelling}.`,
      };
}

function ownFieldAt(words: Words, { layout: { ownFields } }: Scope): OwnField | undefined {
  const holder = (length: number): OwnField | undefined =>
    words.length > length ? ownFields?.get(`${words.slice(0, length).join('.')}.`) : undefined;
  return ownFields?.get(words.join('.')) ?? holder(1) ?? holder(2);
}

function adviceOnOwnField(own: OwnField, words: Words, { dialect, layout }: Scope): Respelling {
  switch (own) {
    case 'properties': {
      const meant = spellName(dialect, words.at(-1) ?? '');
      return { hint: `A bare name is looked up there already: write ${quote(meant)}.`, meant };
    }
    case 'unread':
      return {
        hint: `The ${layout.name} layout does not read the message's own field of this name. Test it in your code, or describe a layout that has it.`,
      };
    default:
      return {
        hint: `The message has a field of its own by this name. ${howToRead(own, dialect)}`,
        meant: plainSpellingOf(own, dialect),
      };
  }
}
