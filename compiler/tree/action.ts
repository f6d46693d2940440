/** What a Service Bus rule does to a message that matches. A statement without a value is a REMOVE. */
import type { Expression, Place } from './expression.js';
import type { Syntax } from './syntax.js';

export interface StatementSyntax {
  readonly target: Syntax<'reference'>;
  readonly value: Syntax | undefined;
}

export interface Statement {
  readonly target: Place;
  readonly value: Expression | undefined;
}

export type Action = readonly Statement[];
