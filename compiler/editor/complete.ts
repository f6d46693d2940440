import { isSql } from '../analyse.js';
import type { BuiltIn } from '../dialects/dialect.js';
import type { Scope } from '../front/check/scope.js';
import { backendOf, scopeOf, type CompileOptions } from '../options.js';
import { ANY, describeType, LIST, STRING } from '../tree/types.js';
import { completeStructure } from './complete-structure.js';
import { FieldOffers } from './field-offers.js';
import { keywordsAt } from './keywords.js';
import { completionsOf, offersNear, offersStarting } from './matching.js';
import type { Completion, Offer } from './offer.js';
import { levelsAfter, type Level } from './position.js';
import { isRestOfWord } from './word-end.js';
import { wordsAt, type Word } from './word.js';

/** What fits at an offset in unfinished text and starts as the word there does, the likeliest first. */
export function complete(text: string, offset: number, options: CompileOptions = {}): Completion[] {
  backendOf(options);
  const scope = scopeOf(options);
  if (typeof text !== 'string') throw new TypeError('The text to complete must be a string.');
  if (!Number.isInteger(offset) || offset < 0 || offset > text.length)
    throw new RangeError(`The offset must be a whole number from 0 to ${text.length}.`);
  if (text.length > scope.limits.maxLength) return [];
  if (!isSql(text, scope)) return completeStructure(text, offset, scope);
  for (const word of wordsAt(text, offset, scope.dialect)) {
    const completions = completionsOfWord(word, text, scope);
    if (completions.length > 0) return completions;
  }
  return [];
}

function completionsOfWord(word: Word, text: string, scope: Scope): Completion[] {
  const { kind, typed, span, tail } = word;
  const levels = levelsAfter(word.before, scope.dialect);
  const { expected } = levels.at(-1) as Level;
  const isInMeta =
    scope.dialect.functions.has('META') &&
    /\bMETA\s*\(\s*$/i.test(text.slice(0, span.start).slice(-64));
  const kinds = kind && KINDS_MEANT[kind];
  const all = (isInMeta ? metaNamesOf(scope) : offersAt(levels, scope, text)).filter(
    (offer) => kinds?.includes(offer.kind) ?? true,
  );
  // Without a schema, a name that resembles another is as right as any.
  const isFreeName =
    !scope.schema && kind === 'name' && (expected === 'condition' || expected === 'operand');
  const starting = offersStarting(typed, all);
  const isSlip = starting.length === 0 && !isFreeName && kind !== 'run';
  const isInWord = typed !== '' || expected === 'key';
  const end =
    span.end + (tail !== '' && isInWord && isRestOfWord(typed, tail, all) ? tail.length : 0);
  return completionsOf(isSlip ? offersNear(typed, all) : starting, { ...span, end });
}

/** An opening quote says what kind of thing is meant, and no keyword or function is several lexemes. */
const KINDS_MEANT: Partial<Record<NonNullable<Word['kind']>, readonly Offer['kind'][]>> = {
  string: ['value'],
  quotedName: ['field'],
  run: ['field', 'value'],
};

function offersAt(levels: readonly Level[], scope: Scope, text: string): Offer[] {
  const level = levels.at(-1) as Level;
  const { kind, expected, test, reference, subject, listed } = level;
  const { dialect } = scope;
  const fields = new FieldOffers(scope, levels, text);
  if (expected === 'list') return dialect.hasQuantifiers ? fields.atStart(LIST, true) : [];
  if (expected === 'key')
    return reference ? fields.afterDot(reference, test === 'IN' ? LIST : ANY) : [];
  const isAtOperand = expected === 'condition' || expected === 'operand';
  const about = isAtOperand ? subject : level.isComputed ? undefined : reference;
  const type = fields.typeOf(about);
  const keywords = keywordsAt(level, type, dialect);
  if (!isAtOperand) return keywords;
  if (kind === 'exists') return fields.atStart(ANY, false);
  const isPattern = test === 'LIKE' || test === 'ESCAPE';
  const values = (isPattern ? [] : fields.valuesOf(subject)).filter(
    ({ label }) => kind !== 'items' || !listed.has(label),
  );
  if (dialect.needsLiteralOperands && (isPattern || kind === 'items'))
    return [...values, ...parametersOf(scope)];
  const names = [...fields.atStart(ANY, false), ...functionsOf(scope)];
  if (expected === 'condition') return [...names, ...keywords, ...parametersOf(scope)];
  // TRUE and FALSE are likely only beside a field that is known to be a boolean.
  const rest = type & STRING ? [...names, ...keywords] : [...keywords, ...names];
  return [...values, ...parametersOf(scope), ...rest];
}

function metaNamesOf({ dialect, layout }: Scope): Offer[] {
  return dialect.standardFields.flatMap(({ alias = '', place }): Offer[] =>
    layout.holds(place)
      ? [{ label: `'${alias}'`, kind: 'value', detail: describeType(place.type), aliases: [alias] }]
      : [],
  );
}

function parametersOf({ params }: Scope): Offer[] {
  return Object.keys(params).map((key) => {
    const name = key.replace(/^@/, '');
    return { label: `@${name}`, kind: 'parameter', detail: 'a parameter', aliases: [name] };
  });
}

function functionsOf({ dialect, functions }: Scope): Offer[] {
  const builtIn = Array.from(dialect.functions, ([label, each]): Offer => ({
    label,
    kind: 'function',
    detail: signatureOf(label, each),
  }));
  const vendors = Array.from(
    dialect.hasVendorFunctions ? functions.keys() : [],
    (label): Offer => ({
      label,
      kind: 'function',
      detail: 'a vendor function',
      aliases: label.split(':'),
    }),
  );
  return [...builtIn, ...vendors];
}

function signatureOf(name: string, { parameters, result }: BuiltIn): string {
  const names = parameters.map((each) => each.name + (each.isOptional ? '?' : ''));
  return `${name}(${names.join(', ')}) gives ${describeType(result)}`;
}
