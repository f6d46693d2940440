/** How the amqp dialect names sections and fields. */
import type { Problem } from '../diagnostics/diagnostic.js';
import { type Correction, replacing } from '../diagnostics/edit.js';
import { nearest } from '../diagnostics/nearest.js';
import { oneOf, quote } from '../diagnostics/quote.js';
import type { Reporter } from '../diagnostics/reporter.js';
import {
  hasKnownFields,
  KNOWN_FIELDS,
  type KnownField,
  knownFieldNamed,
  knownFieldsOf,
  type Section,
  SECTION_LETTERS,
  sectionNamed,
  SECTIONS,
} from '../tree/sections.js';
import type { Span } from '../tree/span.js';
import { isName, type Syntax } from '../tree/syntax.js';
import { ANY } from '../tree/types.js';
import type { Lookalike, Resolved } from './dialect.js';

/** No known name has more than four words. */
const WORDS = /[\p{L}\p{Nd}_]+(?:-[\p{L}\p{Nd}_]+){1,3}/uy;

export function hyphenatedNameAt(
  text: string,
  start: number,
  qualifier: string | undefined,
): number | undefined {
  WORDS.lastIndex = start;
  const words = WORDS.exec(text)?.[0].split('-') ?? [];
  for (; words.length > 1; words.pop()) {
    const name = words.join('-');
    const isKnown =
      qualifier === undefined
        ? sectionNamed(name) !== undefined && /^\s*\./.test(text.slice(start + name.length))
        : isFieldOf(sectionNamed(qualifier), name);
    if (isKnown) return name.length;
  }
  return undefined;
}

/** A field of the other list counts too, so that `h.reply-to` gets the error that it deserves. */
function isFieldOf(section: Section | undefined, name: string): boolean {
  return section !== undefined && hasKnownFields(section) && knownFieldNamed(name) !== undefined;
}

export function resolveAmqpName(
  { head, steps }: Syntax<'reference'>,
  reporter: Reporter,
): Resolved | undefined {
  const [next] = steps;
  const key = next !== undefined && isName(next) ? next : undefined;
  const section = key && !head.isQuoted ? sectionNamed(head.text) : undefined;
  if (key === undefined || section === undefined) {
    return { place: { section: 'application_properties', name: head.text }, type: ANY, steps };
  }
  if (!hasKnownFields(section)) {
    return { place: { section, name: key.text }, type: ANY, steps: steps.slice(1) };
  }
  const known = knownFieldNamed(key.text);
  if (known?.section === section) return { place: known, type: known.type, steps: steps.slice(1) };
  const written =
    /^\w*(?:-[a-z]\w*)*/i.exec(reporter.text.slice(key.span.start, key.span.start + 40))?.[0] ?? '';
  const correct = (meant: KnownField, isHyphenated: boolean): Correction => {
    const end = isHyphenated ? key.span.start + written.length : key.span.end;
    return meant.section === section
      ? replacing({ start: key.span.start, end }, meant.name)
      : replacing({ start: head.span.start, end }, spell(meant));
  };
  reporter.error(unknownField(section, key.text, written, key.span, correct));
  return undefined;
}

/** `written` is the name with any hyphenated words that follow it. */
export function unknownField(
  section: Section,
  name: string,
  written: string,
  span: Span,
  correct: (meant: KnownField, isHyphenated: boolean) => Correction,
): Problem {
  const ofWritten = nearestField(written);
  const meant = ofWritten ?? nearestField(name);
  const names = oneOf(knownFieldsOf(section).map((field) => field.name));
  const hint = meant
    ? `Did you mean \`${spell(meant)}\`?`
    : `Its fields are ${names}. Others are application properties.`;
  return {
    code: 'unknown-field',
    message: `The ${section} section has no field ${quote(name)}.`,
    span,
    hint,
    ...(meant && correct(meant, ofWritten !== undefined && written.includes('-'))),
  };
}

function nearestField(written: string): KnownField | undefined {
  const snakeCase = written.replace(/(?<=[a-z])(?=[A-Z])|-/g, '_');
  const names = KNOWN_FIELDS.map(({ name }) => name);
  return knownFieldNamed(nearest(snakeCase, names) ?? '');
}

function spell({ section, name }: KnownField): string {
  return `${SECTION_LETTERS[section]}.${name}`;
}

const PRIORITY = knownFieldNamed('priority') as KnownField;

/** A misspelt section. `leader.name` and `folder.id` are near to one as well, so the key must fit too. */
export function sectionLookalike(name: string, key: string | undefined): Lookalike | undefined {
  if (key === undefined) return undefined;
  const section = sectionNamed(name.toLowerCase()) ?? sectionNamed(nearest(name, SECTIONS) ?? '');
  if (section === undefined) return undefined;
  const hint = `Did you mean the section \`${section}\`?`;
  if (!hasKnownFields(section)) {
    const isWord = section === 'footer' && !/^(f$|foot)/i.test(name);
    return isWord ? undefined : { place: { section, name: key }, hint, name: section };
  }
  const field = nearestField(key);
  if (field?.section === section) return { place: field, hint, name: section };
  return /^headers?$/i.test(name)
    ? {
        place: PRIORITY,
        hint: 'What other tools call a header is a bare name here: drop the prefix.',
      }
    : undefined;
}
