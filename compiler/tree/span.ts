/** A stretch of a filter's text: `text.slice(span.start, span.end)`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export function spanning(first: Span, last: Span): Span {
  return { start: first.start, end: last.end };
}
