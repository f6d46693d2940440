/** Will a filter run on another broker, and mean the same there? */
import type { Analysis } from '../../analyse.js';
import type { Diagnostic, Path, Problem } from '../../diagnostics/diagnostic.js';
import { quote } from '../../diagnostics/quote.js';
import { Reporter } from '../../diagnostics/reporter.js';
import { howToRead } from '../../dialects/foreign-names.js';
import type { DialectName } from '../../dialects/index.js';
import { JMS_HEADERS } from '../../dialects/jms-names.js';
import { lookalike } from '../../front/check/lookalikes.js';
import type { Scope } from '../../front/check/scope.js';
import { lexemesOf, type Lexeme } from '../../front/parse/lexemes.js';
import { childrenOf, type Expression, type Field } from '../../tree/expression.js';
import type { Span } from '../../tree/span.js';

export interface Objection {
  readonly severity: Diagnostic['severity'];
  /** What the broker does, as the rest of a sentence that starts with its name. */
  readonly message: string;
  readonly hint: string;
}

export const refuses = (what: string, hint: string): Objection => ({
  severity: 'error',
  message: `refuses ${what}`,
  hint,
});
export const differs = (message: string, hint: string): Objection => ({
  severity: 'warning',
  message,
  hint,
});

/** Where a node stands. */
export interface Position {
  /** The node as it was written. */
  readonly text: string;
  /** Whether an odd number of NOTs lies above it. */
  readonly isNegated: boolean;
  /** Whether it is the whole filter, or an operand of AND, OR or NOT. */
  readonly standsAsCondition: boolean;
  /** The node whose operand it is. */
  readonly parent?: Expression;
}

export interface Target {
  readonly name: string;
  readonly dialect: DialectName;
  /** Whether it leaves the compiler's own warnings of a refusal standing. */
  readonly keepsRefusals?: boolean;
  /** For a broker that has a way of its own to read text as numbers. */
  readonly adviceOnCoercion?: string;
  ofText(text: string, lexemes: readonly Lexeme[]): Objection | undefined;
  ofLexeme(lexeme: Lexeme): Objection | undefined;
  ofNode(node: Expression, position: Position): Objection | undefined;
  /** Absent if the broker takes no parameters. */
  ofParameter?(name: string, params: Scope['params']): Objection | undefined;
  /** For a text that alone has the parameters in its scope. */
  ofOwnParameters?(analysis: Analysis): Diagnostic[];
  /** Absent if the broker is checked on text alone. */
  ofStructure?(definition: unknown, scope: Scope): Diagnostic[];
}

export function problemOf(
  { severity, message, hint }: Objection,
  target: Target,
  span: Span,
): Problem {
  const code = severity === 'error' ? 'target-refuses' : 'target-differs';
  return { code, message: `${target.name} ${message}.`, span, hint };
}

const LOGIC = ['not', 'and', 'or'];
const NO_PARAMETERS = refuses('parameters', 'Send the canonical text, which has the values.');

/** Takes a filter that was given as text, or the text at `path`. Each kind of objection is made once. */
export function objectionsTo(
  { text, checked, scope }: Analysis,
  target: Target,
  path?: Path,
): Diagnostic[] {
  const reporter = new Reporter(text, path);
  const found = new Map<string, Diagnostic>();
  const note = (objection: Objection | undefined, span: Span): void => {
    if (objection === undefined || found.has(objection.message)) return;
    found.set(
      objection.message,
      reporter.drawn(problemOf(objection, target, span), objection.severity),
    );
  };
  const visit = (meant: Expression, isNegated: boolean, parent?: Expression): void => {
    const node = meant.kind === 'between' ? meant.operand : (meant.written ?? meant);
    const written = text.slice(node.span.start, node.span.end);
    const standsAsCondition = parent === undefined || LOGIC.includes(parent.kind);
    note(target.ofNode(node, { text: written, isNegated, standsAsCondition, parent }), node.span);
    if (node.kind === 'field') {
      note(ofJmsHeader(node, text, scope, target), node.span);
      if (parent?.kind !== 'exists') note(ofCoercion(node, scope, target), node.span);
    }
    for (const child of childrenOf(node)) visit(child, isNegated !== (node.kind === 'not'), node);
  };
  const ofParameter = (name: string): Objection | undefined =>
    target.ofParameter ? target.ofParameter(name, scope.params) : NO_PARAMETERS;
  const lexemes = lexemesOf(text, scope.dialect);
  note(target.ofText(text, lexemes), { start: 0, end: text.length });
  for (const lexeme of lexemes)
    note(
      lexeme.kind === 'parameter' ? ofParameter(lexeme.text) : target.ofLexeme(lexeme),
      lexeme.span,
    );
  visit(checked, false);
  return [...found.values()];
}

/** The option is no part of the filter, so no broker learns of it. */
export function ofCoercion(
  field: Pick<Field, 'place' | 'steps'>,
  { layout: { paths } }: Scope,
  { adviceOnCoercion }: Target,
): Objection | undefined {
  const kind = paths.coercions.of(field, paths.pathTo(field.place)?.lookup === 'headerEntry');
  return (
    kind &&
    differs(
      `has no \`coerce\`, and does not read text in ${quote(field.place.name)} as a ${kind}`,
      adviceOnCoercion ?? `Have the sender set a ${kind}.`,
    )
  );
}

/** A selector's header in a dialect that has none, unless quotes or the options show that a property is meant. */
function ofJmsHeader(
  field: Field,
  text: string,
  scope: Scope,
  target: Target,
): Objection | undefined {
  const { name, isInEvent } = field.place;
  const place = JMS_HEADERS.get(name);
  if (place === undefined || isInEvent || !lookalike(field, text, scope)) return undefined;
  const spelling = scope.dialect.spellField(place);
  const position = { text: spelling ?? '', isNegated: false, standsAsCondition: false };
  const isReadable =
    spelling !== undefined && target.ofNode({ ...field, place }, position)?.severity !== 'error';
  return differs(
    `has no header ${quote(name)}, and reads an application property of this name`,
    isReadable
      ? howToRead(place, scope.dialect)
      : 'Its filters cannot read that field. Have the sender set a property.',
  );
}

export function ofNonAsciiName({ kind, text }: Lexeme): Objection | undefined {
  return kind === 'name' && /[^ -~]/.test(text)
    ? refuses('names beyond ASCII', 'Quote the name, or rename the property.')
    : undefined;
}
