/** Finds another tool's syntax behind a syntax error, which the token at fault would not show. */
import type { Problem } from '../../diagnostics/diagnostic.js';
import { type Advice, replacing, withAdvice } from '../../diagnostics/edit.js';
import { excerpt, quote } from '../../diagnostics/quote.js';
import { NO_COMMENTS, startsSqlComment } from '../../dialects/comments.js';
import type { Dialect } from '../../dialects/dialect.js';
import { foreignName, howToRead, plainSpellingOf } from '../../dialects/foreign-names.js';
import {
  ACTION_IS_NO_FILTER,
  BODY_IS_UNREAD,
  inEvents,
  listAdvice,
  noNestedValues,
  operatorAdvice,
  QUANTIFIER_FORM,
} from '../../dialects/foreign-operators.js';
import type { Span } from '../../tree/span.js';
import { syntaxError } from './token-problems.js';

interface Site {
  readonly text: string;
  readonly problem: Problem;
  /** The text on either side of the error's start, as far as it can matter. */
  readonly before: string;
  readonly after: string;
  readonly dialect: Dialect;
}

const REACH = 100;

export function withForeignSyntax(problem: Problem, text: string, dialect: Dialect): Problem {
  const { start } = problem.span;
  const before = text.slice(Math.max(0, start - REACH), start);
  const site = { text, problem, before, after: text.slice(start, start + REACH), dialect };
  const cause = selectorPrefix(site) ?? action(site) ?? comment(site) ?? bodyQuery(site);
  if (cause) return cause;
  const hint = quantifier(site) ?? everyItem(site) ?? listSearch(site);
  return withAdvice(problem, hint === undefined ? (method(site) ?? dottedName(site)) : { hint });
}

const PREFIXES = /^(\s*)((?:(?:no_)?(?:hyphenated_props|convert_string_expressions):\s*){1,4})/;

function selectorPrefix({ text, dialect }: Site): Problem | undefined {
  const [all = '', lead = '', prefixes] = PREFIXES.exec(text) ?? [];
  if (prefixes === undefined) return undefined;
  const rest = text.slice(all.length, all.length + REACH).replace(/'[^']*'?/g, '');
  const hints = ['Remove it.'];
  if (/\bhyphenated/.test(prefixes)) {
    const name = /[a-z_$][\w$]*(-[\w$]+)+/i.exec(rest)?.[0] ?? 'retry-count';
    hints.push(`Quote each name that has a hyphen: ${excerpt(dialect.quoteName(name))}.`);
  }
  if (/\bconvert/.test(prefixes)) {
    const name = /([a-z_$][\w$-]*)\s*(?:[<>=]+|BETWEEN)\s*-?\d/i.exec(rest)?.[1] ?? 'age';
    const option = quote(`coerce: { ${name.includes('-') ? `'${name}'` : name}: 'number' }`);
    hints.push(`To read a property's text as a number, give the option ${option}.`);
  }
  const written = prefixes.trimEnd();
  const message = `${quote(written)} is a switch that only ActiveMQ takes.`;
  // With the other steps undone, the filter would compile and mean something else.
  const removal = hints.length === 1 ? replacing(spanAt(lead.length, prefixes), '') : {};
  return { ...syntaxError(message, spanAt(lead.length, written), hints.join(' ')), ...removal };
}

const ACTION =
  /^(?:SET(?=\s+(?:[\w.]|\[[^\]]*\])+\s*=)|REMOVE(?=\s+(?:[\w.]|\[[^\]]*\])+\s*(?:;|$)))/i;

/** As the whole text, or after the filter. */
function action({ text, problem }: Site): Problem | undefined {
  for (const start of [text.search(/\S/), problem.span.start, problem.span.end + 1]) {
    const word = ACTION.exec(text.slice(start, start + REACH))?.[0];
    if (word === undefined) continue;
    const message = `${quote(word)} starts an action, which is no condition.`;
    return syntaxError(message, spanAt(start, word), ACTION_IS_NO_FILTER);
  }
  return undefined;
}

/** The first ones skip what is quoted. */
const QUOTED_OR_MARK = /'[^']*'?|"[^"]*"?|\[[^\]]*\]?|(--|\/\*|\/\/|(?<!\S)#(?= *\p{L}))/gu;

function comment({ text, problem, dialect }: Site): Problem | undefined {
  if (dialect.hasComments) return undefined;
  for (const { 1: mark, index } of text.matchAll(QUOTED_OR_MARK)) {
    if (index > problem.span.start) break;
    if (mark === undefined || (mark === '--' && !startsSqlComment(text, index))) continue;
    // `color = #fff` and `url = http://host` lack their quotes.
    if (mark !== '--' && mark !== '/*' && /[=:]\s?$/.test(text.slice(0, index).slice(-2))) break;
    return syntaxError(`${quote(mark)} starts no comment here.`, spanAt(index, mark), NO_COMMENTS);
  }
  return undefined;
}

function bodyQuery({ problem, before, after }: Site): Problem | undefined {
  const [written, word] = /\b(XPATH|XQUERY)\s*$/i.exec(before) ?? [];
  if (written === undefined || word === undefined || !/^['"]/.test(after)) return undefined;
  const span = spanAt(problem.span.start - written.length, word);
  return syntaxError(`${quote(word)} is ActiveMQ's test of an XML body.`, span, BODY_IS_UNREAD);
}

/** `SOME x IN items …` in another dialect, or with another word. */
function quantifier({ before, after, dialect }: Site): string | undefined {
  const isAtVariable = /\b(SOME|EVERY|ANY|ALL)\s+$/i.test(before) && /^\w+\s+IN\b/i.test(after);
  // A dialect without dots stops at the first.
  const isInside = !dialect.hasQuantifiers && /\b(SOME|EVERY)\s+\w+\s+IN\s/i.test(before);
  return isAtVariable || isInside ? inEvents(QUANTIFIER_FORM, dialect) : undefined;
}

/** `items[*].qty`, `items[].qty`, `items.*.qty` and `items[?(…)]`. */
function everyItem({ before, after, dialect }: Site): string | undefined {
  const [, list, bracket = ''] = /(\p{L}[\p{L}\d_.]*?)([[.]?)$/u.exec(before) ?? [];
  const step = /^(?:\[\*?\]|\.\*|\[\?[^\]]*\])((?:\.\w+)*)/.exec(bracket + after);
  if (list === undefined || step === null) return undefined;
  const some = inEvents(`SOME x IN ${list} SATISFIES x${step[1]} … END`, dialect);
  if (dialect.hasQuantifiers) return some;
  if (!dialect.hasNestedValues) return `${noNestedValues(dialect)} ${some}`;
  const [first, second] = [0, 1].map((index) => quote(`${list}[${index}]${step[1]}`));
  return `No step stands for every item. Test ${first}, ${second} and so on, and join the tests with OR. ${some}`;
}

/** `'vip' IN tags`. */
function listSearch({ before, after, dialect }: Site): string | undefined {
  const [, text, not, start] = /'([^']*)'\s+(NOT\s+)?IN\s+(\w*)$/i.exec(before) ?? [];
  const subject = /^\p{L}[\p{L}\d_.]*/u.exec((start ?? '') + after)?.[0];
  return text === undefined || subject === undefined
    ? undefined
    : listAdvice({ subject, text, isNegated: not !== undefined }, dialect);
}

/** `name.startsWith('a')`, whose error is at the bracket, or at the dot in a dialect without dots. */
function method({ problem, before, after, dialect }: Site): Advice | undefined {
  const lead = /[\w.]*$/.exec(before)?.[0] ?? '';
  const [call = '', subject, word, text, close] =
    /^([\w.]+)\.(\w+)\((?:'([^']*)'(\))?)?/.exec(lead + after) ?? [];
  const advice = word === undefined ? undefined : operatorAdvice(word, dialect, { subject, text });
  const span = spanAt(problem.span.start - lead.length, call);
  return advice && { hint: advice.hint, ...replacing(span, close && advice.clause) };
}

/** `amqp.correlation_id`, in a dialect without dots. */
function dottedName({ problem, before, after, dialect }: Site): Advice | undefined {
  const name = /(?<![\w.])\w+$/.exec(before)?.[0];
  const key = /^\.\[?([\w-]+)/.exec(after)?.[1];
  const place = name && key && !dialect.hasPaths && foreignName(name, key)?.place;
  if (!place) return undefined;
  const advice = howToRead(place, dialect);
  const hint = dialect.spellField(place) ? `${advice} Only the amqp dialect has sections.` : advice;
  const span = spanAt(problem.span.start - name.length, `${name}.${key}`);
  return {
    hint,
    ...replacing(span, after.startsWith('.[') ? undefined : plainSpellingOf(place, dialect)),
  };
}

function spanAt(start: number, written: string): Span {
  return { start, end: start + written.length };
}
