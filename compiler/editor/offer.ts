import type { Span } from '../tree/span.js';

export interface Completion {
  /** The text to put in, with any quotes that it needs. */
  readonly label: string;
  readonly kind: 'value' | 'field' | 'section' | 'parameter' | 'function' | 'keyword';
  /** What it replaces: the word at the offset, which may be empty. */
  readonly span: Span;
  /** A few words to show beside it. */
  readonly detail: string;
}

/** A completion that fits the place, whatever has been typed there. */
export interface Offer extends Omit<Completion, 'span'> {
  /** What else somebody may start to type for it, such as a name without its quotes. */
  readonly aliases?: readonly string[];
}
