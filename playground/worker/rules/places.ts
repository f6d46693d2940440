/** Places in the text of the rules. */
import type { Diagnostic, Span } from '../../../compiler/exports/for-tools.js';

export interface RulePlace {
  readonly name: string;
  readonly line: number;
}

/** Without all that cannot be sent to the page. */
export function placeOf({ name, line }: RulePlace): RulePlace {
  return { name, line };
}

export function shifted({ start, end }: Span, by: number): Span {
  return { start: start + by, end: end + by };
}

export function shiftedEdit(edit: Diagnostic['edit'], by: number): Diagnostic['edit'] {
  return edit && { ...edit, span: shifted(edit.span, by) };
}
