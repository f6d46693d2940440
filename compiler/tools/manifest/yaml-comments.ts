/** In a value without quotes, YAML takes ` #` for the start of a comment, even inside a filter's string. */
import { isScalar, type Node, type Scalar, visit } from 'yaml';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { type Edit, withAdvice } from '../../diagnostics/edit.js';
import { quote } from '../../diagnostics/quote.js';
import { NO_SPAN } from '../../tree/span.js';
import type { ConfigFile } from './config-file.js';

const QUOTE_IT = 'put the whole value in double quotes, or write >- and put it on the next line';

const REST_OF_LINE = /[ \t]+#[^\r\n]*/y;

/** With the space before it. Undefined unless the value is plain text, and a comment follows it. */
function commentAfter({ text }: ConfigFile, { type, value, range }: Scalar): string | undefined {
  if (type !== 'PLAIN' || typeof value !== 'string' || !range) return undefined;
  REST_OF_LINE.lastIndex = range[1];
  return REST_OF_LINE.exec(text)?.[0].trimEnd();
}

function quoting({ range, source }: Scalar, rest: string): Edit {
  const [start = 0, end = 0] = range ?? [];
  return { span: { start, end: end + rest.length }, text: JSON.stringify(source + rest) };
}

/** The syntax error anew, if a comment has taken the end of the filter. */
export function blamingComment(
  file: ConfigFile,
  definition: Node,
  diagnostic: Diagnostic,
): { diagnostic: Diagnostic; edit: Edit | undefined } | undefined {
  const node = file.follow(definition, diagnostic.path ?? []);
  if (diagnostic.code !== 'syntax' || !isScalar(node)) return undefined;
  const comment = commentAfter(file, node);
  if (comment === undefined) return undefined;
  const faulty = (node.source ?? '').slice(diagnostic.span.start);
  const rest = closingPart(faulty, comment);
  const isValue = faulty === '' && /^\s+#\S/.test(comment);
  if (rest === undefined && !isValue) return undefined;
  const message = `${diagnostic.message} YAML has taken ${quote(comment.trimStart())} as a comment.`;
  const hint = `To keep the #, ${QUOTE_IT}.${isValue ? ' A string needs single quotes too.' : ''}`;
  return {
    diagnostic: { ...withAdvice(diagnostic, { hint }), message },
    edit: rest === undefined ? undefined : quoting(node, rest),
  };
}

/** What is left open, up to a later # that is outside quotes and so starts a real comment. */
const CLOSED_TEXT =
  /^(?:'[^']*'|"[^"]*"|\[[^\]]*\]|\/\*(?:(?!\*\/).)*\*\/|(?!\/\*|\s#)[^'"[])+(?=\s#|$)/;

/** The part of the comment that belongs to the filter. Undefined unless it closes what `faulty` opens. */
function closingPart(faulty: string, comment: string): string | undefined {
  const whole = CLOSED_TEXT.exec(faulty + comment)?.[0].trimEnd() ?? '';
  return whole.length > faulty.length ? whole.slice(faulty.length) : undefined;
}

/**
 * `subject: Order #12` is valid, and tests for `Order`. A real comment is told by a space after its #,
 * or more than one before it. In SQL, only a name can go on with a number.
 */
export function warnOfCutValues(file: ConfigFile, definition: Node): void {
  const check = (scalar: Scalar): void => {
    const comment = commentAfter(file, scalar) ?? '';
    const isCut =
      scalar === definition
        ? /^ #\d/.test(comment) && /\p{L}$/u.test(scalar.source ?? '')
        : /^ #(\d|[^\s#]+$)/.test(comment) && !/[=<>']/.test(scalar.source ?? '');
    if (!isCut) return;
    const warning: Diagnostic = {
      severity: 'warning',
      code: 'ignored-part',
      message: `YAML takes ${quote(comment.trimStart())} as a comment, so the value is only ${quote(scalar.source ?? '')}.`,
      hint: `To keep the #, ${QUOTE_IT}. If a comment is meant, put a space after the #.`,
      span: NO_SPAN,
      drawing: '',
    };
    // In SQL, the words would need quotes of their own as well.
    const edit = scalar === definition ? undefined : quoting(scalar, comment);
    file.add(warning, (scalar.range?.[1] ?? 0) + 1, edit);
  };
  visit(definition, { Scalar: (_, scalar) => check(scalar) });
}
