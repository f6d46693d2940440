/** Text that parses, but not as its writer thought. Errors in such text take their hints from here. */
import type { Problem } from '../../diagnostics/diagnostic.js';
import { replacing } from '../../diagnostics/edit.js';
import { excerpt, quote } from '../../diagnostics/quote.js';
import { NO_COMMENTS, startsSqlComment } from '../../dialects/comments.js';
import type { Syntax } from '../../tree/syntax.js';
import type { Context } from './context.js';

/** A comment's span reaches no further, so that many on one line cost linear time. */
const LONGEST_COMMENT = 200;

/** `total > 10 -- cents`, given the position of the second minus. */
export function warnOfComment({ reporter }: Context, sign: number): void {
  const { text } = reporter;
  const start = sign - 1;
  if (!startsSqlComment(text, start) || text[start - 1] === '-') return;
  const line = text.slice(start, start + LONGEST_COMMENT).replace(/[\r\n][^]*/, '');
  reporter.warnOfCause({
    code: 'suspicious-operation',
    message: '`--` is two minus signs, and starts no comment.',
    span: { start, end: start + line.length },
    hint: `${NO_COMMENTS} For two minus signs, write \`- -\`.`,
  });
}

/** `"x-tenant" = 'a'`: a clause that reads nothing from the message, because its name is a string. */
export function warnOfStringAsName({ scope, reporter }: Context, clause: Syntax): void {
  const leaves: Syntax[] = [];
  if (!operandsOf(clause).every((operand) => isFixed(operand, leaves))) return;
  // In `@mode = "debug"` the string is a value.
  const subject = leaves.find(
    ({ kind, span }) => kind === 'parameter' || reporter.text[span.start] === '"',
  );
  if (subject?.kind !== 'literal' || typeof subject.value !== 'string' || subject.value === '')
    return;
  const name = subject.value;
  // So it is in `"admin" = @role`, unless something shows it to be a name.
  const parameters = leaves.filter((leaf) => leaf.kind === 'parameter');
  if (
    parameters.length > 0 &&
    !(scope.schema?.entries.has(name) ?? looksLikeName(name, parameters))
  )
    return;
  const quoted = scope.dialect.quoteName(name);
  reporter.warnOfCause({
    ...stringAsName(name, quoted, clause),
    ...replacing(subject.span, quoted),
  });
}

/** A header's `x-tenant`, or the `retry-count` beside `@retryCount`. */
function looksLikeName(text: string, parameters: readonly Syntax<'parameter'>[]): boolean {
  const plain = (name: string): string => name.toLowerCase().replace(/[\s._-]/g, '');
  const wanted = plain(text);
  return /^x-/i.test(text) || parameters.some(({ name }) => plain(name) === wanted);
}

function stringAsName(name: string, quoted: string, { span }: Syntax): Problem {
  return {
    code: 'suspicious-name',
    message: `Double quotes make ${quote(name)} a string, so this reads nothing from the message.`,
    span,
    hint: `For a property, write ${excerpt(quoted)}. If a string is meant, use single quotes.`,
  };
}

function operandsOf(clause: Syntax): readonly Syntax[] {
  switch (clause.kind) {
    case 'comparison':
      return [clause.left, clause.right];
    case 'in':
      return [clause.operand, ...clause.items];
    case 'like':
      return [clause.operand, clause.pattern];
    case 'isNull':
      return [clause.operand];
    default:
      return [clause];
  }
}

/** Whether it is made of literals and parameters alone, which it adds to `leaves`. */
function isFixed(syntax: Syntax, leaves: Syntax[]): boolean {
  switch (syntax.kind) {
    case 'literal':
    case 'parameter':
      leaves.push(syntax);
      return true;
    case 'sign':
      return isFixed(syntax.operand, leaves);
    case 'arithmetic':
      return isFixed(syntax.left, leaves) && isFixed(syntax.right, leaves);
    case 'call':
      return (
        syntax.args.length > 0 &&
        !syntax.name.text.includes(':') &&
        syntax.args.every((arg) => isFixed(arg, leaves))
      );
    default:
      return false;
  }
}
