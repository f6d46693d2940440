/** The entries of a Service Bus rule, whose keys Azure's tools spell in either case. */
import { type Advice, type Correct, renaming } from '../../diagnostics/edit.js';
import { suggested } from '../../diagnostics/nearest.js';
import { oneOf, quote } from '../../diagnostics/quote.js';
import type { PartContext } from './part-context.js';

/** A value, and where it lies. */
export interface Part {
  readonly value: unknown;
  readonly context: PartContext;
}

export type Parts = ReadonlyMap<string, Part>;

/** One field under the SDK's name and under ARM's. Each tool ignores the other's. */
const COUNTERPARTS = [
  ['subject', 'label'],
  ['applicationProperties', 'properties'],
];

export function keyAmong(keys: readonly string[], written: string): string | undefined {
  const wanted = written.toLowerCase();
  return keys.find((key) => key.toLowerCase() === wanted);
}

/** Every entry but the undefined ones, with which the SDK fills what is not set. */
export function entriesIn({ value, context }: Part): Parts | undefined {
  const entries = context
    .entriesOf(value, 'Write { name: value, … }.')
    ?.filter(([, entry]) => entry !== undefined);
  return (
    entries &&
    new Map(entries.map(([key, entry]) => [key, { value: entry, context: context.at(key) }]))
  );
}

/** The entries that are set, under their spelling in `keys`. Undefined after reporting any other. */
export function partsOf(whole: Part, what: string, keys: readonly string[]): Parts | undefined {
  const entries = entriesIn(whole);
  const parts = new Map<string, Part>();
  let isSound = entries !== undefined;
  for (const [written, part] of entries ?? []) {
    const key = keyAmong(keys, written);
    if (key === undefined) {
      const message = `${what} has no key ${quote(written)}.`;
      part.context.error(
        'unknown-field',
        message,
        adviceOnKey(written, keys, (meant) => renaming(part.context.path, meant)),
      );
      isSound = false;
    } else if (parts.has(key)) {
      part.context.error(
        'bad-structure',
        'This key is given twice, in two spellings.',
        'Remove one.',
      );
      isSound = false;
    } else if (part.value !== null) {
      parts.set(key, part);
    }
  }
  return isSound ? parts : undefined;
}

function adviceOnKey(written: string, keys: readonly string[], correct: Correct): Advice {
  const counterpart = COUNTERPARTS.find((pair) => keyAmong(pair, written))?.find((key) =>
    keys.includes(key),
  );
  return counterpart
    ? { hint: `This form calls it \`${counterpart}\`.`, ...correct(counterpart) }
    : suggested(written, keys, `Use ${oneOf(keys)}.`, correct);
}

/** The keys of what may be an object, before it is known to be one. */
export function keysOf(value: unknown): string[] {
  return typeof value === 'object' && value !== null ? Object.keys(value) : [];
}
