/** The checker's errors and warnings, one constructor each. */
import * as runtime from '../../../runtime/index.js';
import type { Comparator } from '../../../runtime/index.js';
import type { Problem } from '../../diagnostics/diagnostic.js';
import { type Advice, type Correct, replacing } from '../../diagnostics/edit.js';
import { nearest, suggested } from '../../diagnostics/nearest.js';
import { capitalized, excerpt, oneOf, quote } from '../../diagnostics/quote.js';
import { DATE_DEMAND } from '../../dialects/amqp-functions.js';
import type { BuiltIn, Dialect, Parameter, Refusal } from '../../dialects/dialect.js';
import { operatorAdvice } from '../../dialects/foreign-operators.js';
import { spellText } from '../../dialects/literals.js';
import type { Expression } from '../../tree/expression.js';
import type { Span } from '../../tree/span.js';
import type { Name, Syntax } from '../../tree/syntax.js';
import * as types from '../../tree/types.js';
import type { Outline } from './outline.js';

const { describeType } = types;

function mismatch(message: string, span: Span, hint: string): Problem {
  return { code: 'type-mismatch', message, span, hint };
}

export function notACondition(text: string, { type, span }: Expression): Problem {
  const hint = 'Compare it with something, as in `x > 0`, or test it with IS NOT NULL.';
  return mismatch(`${text} is ${describeType(type)}, not a condition.`, span, hint);
}

export function wrongOperand(
  text: string,
  operand: Expression,
  user: string,
  wanted: types.Type,
): Problem {
  const message = `${text} is ${describeType(operand.type)}, but ${user} needs ${describeType(wanted)}.`;
  const isStepIntoList = operand.type === types.LIST && wanted === types.MAP;
  const hint = isStepIntoList
    ? 'Name an item, as in `items[0].qty`, or use SOME in the event dialect.'
    : 'No value is ever converted to another kind.';
  return mismatch(message, operand.span, hint);
}

export function impossibleArithmetic(
  operator: string,
  left: Expression,
  right: Expression,
  span: Span,
): Problem {
  const message = `\`${operator}\` cannot take ${describeType(left.type)} and ${describeType(right.type)}.`;
  const hint =
    left.type === types.TIMESTAMP || right.type === types.TIMESTAMP
      ? "A timestamp moves by milliseconds, or by a duration such as 'PT5M' or 'P7D' (never years or months)."
      : 'Arithmetic is for numbers, and `+` also joins two strings. Neither turns into the other.';
  return mismatch(message, span, hint);
}

export function incomparable(left: Expression, right: Expression, span: Span): Problem {
  const [text, other] = left.type & types.STRING ? [left, right] : [right, left];
  if (text.kind === 'constant' && text.type & types.STRING && other.type === types.TIMESTAMP) {
    if (text.type !== types.DATE_TEXT) return badDate(text.span);
  }
  const message = `${capitalized(describeType(left.type))} never compares with ${describeType(right.type)}.`;
  const hint =
    other.type === types.BINARY
      ? 'Write a binary in hex, as in `0x626F62`.'
      : "No value is converted: 5 is a number and '5' a string, TRUE a boolean and 'true' a string.";
  return mismatch(message, span, hint);
}

export function unordered(
  comparator: Comparator,
  type: types.Type,
  dialect: Dialect,
  span: Span,
): Problem {
  const message = `In ${dialect.name}, ${describeType(type)} has no order, so \`${comparator}\` never applies.`;
  return mismatch(message, span, 'Use `=` or `<>`.');
}

/** The hint for a date in a string, in a dialect that never reads one as a time. */
export function dateAdvice(
  { rules }: Dialect,
  operand: Expression,
  text: string,
): Advice | undefined {
  const { timestamps } = runtime[rules];
  if (timestamps === 'convert' || operand.kind !== 'constant') return undefined;
  const time = typeof operand.value === 'string' ? runtime.parseDate(operand.value) : undefined;
  if (time === undefined) return undefined;
  return timestamps === 'number'
    ? {
        hint: `A time is a number of milliseconds here: write \`${time}\`.`,
        ...replacing(operand.span, isStringAt(text, operand.span) ? String(time) : undefined),
      }
    : { hint: 'This dialect does not read a string as a date. Pass a Date as a parameter.' };
}

/** Whether a constant is written out, and is not a parameter or computed. */
export function isStringAt(text: string, { start, end }: Span): boolean {
  return /^(?:'[^']*')+$|^(?:"[^"]*")+$/.test(text.slice(start, end));
}

export function badDate(span: Span): Problem {
  return { code: 'bad-date', message: 'This is not a date.', span, hint: `Write ${DATE_DEMAND}.` };
}

export function nullComparison(comparator: Comparator, span: Span): Problem {
  const message = 'A comparison with NULL is never true, and never false.';
  const hint = `Write \`${comparator === '<>' ? 'IS NOT NULL' : 'IS NULL'}\`.`;
  return { code: 'null-comparison', message, span, hint };
}

export function needsStringLiteral(user: string, dialect: Dialect, span: Span): Problem {
  const message = `In ${dialect.name}, ${user} takes only string literals.`;
  const hint =
    user === 'IN'
      ? 'Write `x = 1 OR x = 2`, or use the amqp dialect. Strings take single quotes.'
      : "Write the pattern in single quotes, as in 'abc%', or use the amqp dialect.";
  return { code: 'syntax', message, span, hint };
}

export function badEscape(span: Span): Problem {
  const message = 'The escape must be exactly one character.';
  return { code: 'bad-pattern', message, span, hint: "Write, for example, `ESCAPE '!'`." };
}

export function danglingEscape(span: Span): Problem {
  const message = 'The pattern ends with its escape character.';
  return { code: 'bad-pattern', message, span, hint: 'Double the escape to match it literally.' };
}

export function unknownProperty(
  name: string,
  known: Iterable<string>,
  span: Span,
  correct: Correct,
): Problem {
  const fallback = 'Add it to the schema. If a string is meant, put it in single quotes.';
  const message = `The schema has no property ${quote(name)}.`;
  return { code: 'unknown-property', message, span, ...suggested(name, known, fallback, correct) };
}

export function unknownFunction(
  { name: { text, span }, args, span: whole }: Syntax<'call'>,
  filter: string,
  dialect: Dialect,
): Problem {
  const [subject, value] = args;
  const operands = {
    subject:
      subject?.kind === 'reference'
        ? filter.slice(subject.span.start, subject.span.end)
        : undefined,
    text: value?.kind === 'literal' && typeof value.value === 'string' ? value.value : undefined,
  };
  const foreign = operatorAdvice(text, dialect, operands);
  const isPlain =
    args.length === 2 && operands.subject !== undefined && operands.text !== undefined;
  const known = [...dialect.functions.keys()];
  const fallback = `The functions are ${oneOf(known)}. The host's own are called as \`vendor:name(…)\`.`;
  const advice =
    known.length === 0
      ? {
          hint: `The ${dialect.name} dialect has no functions; amqp has. For EXISTS, write IS NOT NULL.`,
        }
      : suggested(text, known, fallback, (meant) => replacing(span, meant));
  return {
    code: 'unknown-function',
    message: `There is no function ${quote(text)}.`,
    span,
    ...(foreign
      ? { hint: foreign.hint, ...replacing(whole, isPlain ? foreign.clause : undefined) }
      : advice),
  };
}

export function argumentCount(
  name: string,
  { parameters }: BuiltIn,
  count: number,
  span: Span,
): Problem {
  const list = parameters.map((each) => (each.isOptional ? `[${each.name}]` : each.name));
  const message = `${name} cannot take ${count} argument${count === 1 ? '' : 's'}.`;
  return { code: 'argument-count', message, span, hint: `Write \`${name}(${list.join(', ')})\`.` };
}

export function badArgument(name: string, parameter: Parameter, span: Span): Problem {
  if (parameter.demand === DATE_DEMAND) return badDate(span);
  const message = `${name} cannot take this ${parameter.name}.`;
  const hint = `Write ${parameter.demand ?? describeType(parameter.type)}.`;
  return { code: 'bad-argument', message, span, hint };
}

export function unboundParameter(name: string, bound: Iterable<string>, span: Span): Problem {
  const message = `The parameter ${quote(`@${name}`)} has no value.`;
  const advice = suggested(name, bound, 'Give it one in `params`.', (meant) =>
    replacing(span, /^\p{L}[\p{L}\d_]*$/u.test(meant) ? `@${meant}` : undefined),
  );
  return { code: 'unbound-parameter', message, span, ...advice };
}

export function badParameter(name: string, dialect: Dialect, span: Span): Problem {
  const message = `The value of ${quote(`@${name}`)} is an empty list, or none that ${dialect.name} can write as a literal.`;
  const hint =
    'Bind a string, number, boolean or Date. In an IN list, an array of one or more will do too.';
  return { code: 'bad-parameter', message, span, hint };
}

export function hyphenatedName(written: string, quoted: string, span: Span): Problem {
  const message = `${quote(written)} is a subtraction.`;
  const hint = `For one name, write ${excerpt(quoted)}. To subtract, put spaces around the minus.`;
  return { code: 'hyphenated-name', message, span, hint, ...replacing(span, quoted) };
}

export function bareDate(written: string, span: Span): Problem {
  const hint = `For a date, write '${written}'. To subtract, put spaces around the minus.`;
  return {
    code: 'hyphenated-name',
    message: `${quote(written)} is a subtraction.`,
    span,
    hint,
    ...replacing(span, spellText(written)),
  };
}

export function quotedNameAsValue({ text, span }: Name): Problem {
  const message = `Double quotes make ${quote(text)} the name of a property.`;
  const hint = `For a string, write '${excerpt(text)}'. For the property, drop the quotes.`;
  return { code: 'suspicious-name', message, span, hint, ...replacing(span, spellText(text)) };
}

export function unregisteredFunction({ text, span }: Name, registered: Iterable<string>): Problem {
  const message = `No function ${quote(text)} is registered, so the call is always NULL.`;
  const advice = suggested(text, registered, 'The host can register it in `functions`.', (meant) =>
    replacing(span, meant),
  );
  return { code: 'unregistered-function', message, span, ...advice };
}

export function notInLayout(text: string, layout: string, span: Span): Problem {
  const message = `Messages of the ${layout} layout do not carry ${text}, so it counts as not sent.`;
  return { code: 'not-in-layout', message, span, hint: 'Use a layout that holds whole messages.' };
}

export function eventWithoutLayout(span: Span): Problem {
  const message = "Without a layout, this reads the `application_properties` of rhea's messages.";
  const hint =
    'For an event, give the layout `flat` if it is parsed, or `json` if it is text or bytes.';
  return { code: 'not-in-layout', message, span, hint };
}

export function noTime({ span }: Expression): Problem {
  const message = 'This is no valid date and time, so it is compared as text.';
  const hint = "Write one such as `'2026-01-31T10:00:00Z'`.";
  return { code: 'suspicious-operation', message, span, hint };
}

export function unknownKey(
  holder: string,
  key: string,
  known: Iterable<string>,
  span: Span,
  correct: Correct,
): Problem {
  const keys = [...known];
  const fallback = `Its keys include ${oneOf(keys.slice(0, 12).map(quote)) || 'none'}.`;
  const message = `The schema has no ${quote(key)} in ${holder}.`;
  return { code: 'unknown-property', message, span, ...suggested(key, keys, fallback, correct) };
}

/** Undefined unless a key that the schema allows, but does not name, is close to one that it names. */
export function likelySlip(
  key: string,
  { entries }: Outline,
  span: Span,
  correct: Correct,
): Problem | undefined {
  const meant = entries.has(key) ? undefined : nearest(key, entries.keys());
  if (meant === undefined) return undefined;
  const message = `The schema allows other keys, but does not name ${quote(key)}.`;
  return {
    code: 'suspicious-name',
    message,
    span,
    hint: `Did you mean ${quote(meant)}?`,
    ...correct(meant),
  };
}

export function notInMessages(text: string, span: Span): Problem {
  const message = `Only the broker itself knows ${text}, so here it is unknown.`;
  return { code: 'not-in-layout', message, span, hint: 'Have the sender set a property to it.' };
}

export function refusedByOwnBroker(
  { name, brokerName = name }: Dialect,
  { what, ...advice }: Refusal,
  span: Span,
): Problem {
  return { code: 'target-refuses', message: `${brokerName} refuses ${what}.`, span, ...advice };
}

/** An error as a warning, for a clause that the dialect lets compile. */
export function alwaysFails(problem: Problem): Problem {
  return {
    ...problem,
    code: 'always-fails',
    message: `${problem.message} This fails whenever it meets a value.`,
  };
}

export function tooLongToPort(
  { name, brokerName = name, portableLength = 0 }: Dialect,
  length: number,
): Problem {
  const message = `The filter has ${length} characters, and ${brokerName} takes ${portableLength}.`;
  return {
    code: 'target-refuses',
    message,
    span: { start: portableLength, end: length },
    hint: 'Split it into several rules.',
  };
}

export function divisionByZero(span: Span): Problem {
  const message = 'This divides by zero, which fails whenever it is evaluated.';
  return { code: 'division-by-zero', message, span, hint: 'Change the divisor.' };
}

export function fractionalRemainder(dialect: Dialect, span: Span): Problem {
  const message = `In ${dialect.name}, \`%\` needs whole numbers, so this fails whenever it is evaluated.`;
  return { code: 'always-fails', message, span, hint: 'Use a whole number.' };
}
