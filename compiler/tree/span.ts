/** A stretch of a filter's text: `text.slice(span.start, span.end)`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export function spanning(first: Span, last: Span): Span {
  return { start: first.start, end: last.end };
}

/** The keys and indexes that lead to an entry of a structured filter. */
export type Path = readonly (string | number)[];

/** A structured filter has no text. Its diagnostics have a path instead. */
export const NO_SPAN: Span = { start: 0, end: 0 };
