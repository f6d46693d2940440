/** A hint's correction, in a form that a program can apply. */
import type { Path, Span } from '../tree/span.js';

/** To replace the span with the text. */
export interface Edit {
  readonly span: Span;
  readonly text: string;
}

/** In a structured filter, which has no text until somebody places it in JSON or YAML. */
export type EntryEdit = { readonly path: Path } & (
  | { readonly kind: 'key'; readonly key: string }
  | { readonly kind: 'value'; readonly was: string; readonly value: string | number | boolean }
  | { readonly kind: 'intoList' }
);

export interface Correction {
  /** Applies the hint, if that names one correction. */
  readonly edit?: Edit;
  /** @internal */
  readonly entryEdit?: EntryEdit;
}

/** A hint, with its correction if it names one. */
export interface Advice extends Correction {
  readonly hint: string;
}

export function adviceOf(advice: string | Advice): Advice {
  return typeof advice === 'string' ? { hint: advice } : advice;
}

export function replacing(span: Span, text: string | undefined): Correction {
  return text === undefined ? {} : { edit: { span, text } };
}

/** For a keyword in the place of a symbol, which may touch its neighbours. */
export function replacingByWord(filter: string, span: Span, word: string): Correction {
  const before = /[^\s(]/.test(filter.charAt(span.start - 1)) ? ' ' : '';
  return replacing(span, before + word + (/[^\s)]/.test(filter.charAt(span.end)) ? ' ' : ''));
}

/** Of the key that the path ends with. In a key with dots, `part` is the word to replace. */
export function renaming(path: Path, meant: string, part = String(path.at(-1))): Correction {
  const written = String(path.at(-1));
  const words = written === part ? [part] : written.split('.');
  if (words.filter((word) => word === part).length !== 1) return {};
  const key = words.map((word) => (word === part ? meant : word)).join('.');
  return { entryEdit: { kind: 'key', path, key } };
}

export function revaluing(path: Path, was: string, value: string | number | boolean): Correction {
  return { entryEdit: { kind: 'value', path, was, value } };
}

export function listing(path: Path): Correction {
  return { entryEdit: { kind: 'intoList', path } };
}

/** Gives the correction that puts in what was meant. */
export type Correct<Meant = string> = (meant: Meant) => Correction;

export function applied(text: string, { span, text: replacement }: Edit): string {
  return text.slice(0, span.start) + replacement + text.slice(span.end);
}

/** A correction belongs to its hint, and so goes when that does. */
export function withAdvice<Advised extends Advice>(
  advised: Advised,
  advice: Advice | undefined,
): Advised {
  if (advice === undefined) return advised;
  return { ...uncorrected(advised), ...advice };
}

export function uncorrected<Advised extends Advice>(advised: Advised): Advised {
  const copy: Advised & { edit?: Edit; entryEdit?: EntryEdit } = { ...advised };
  delete copy.edit;
  delete copy.entryEdit;
  return copy;
}
