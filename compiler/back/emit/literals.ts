import { type Code, js } from './code.js';

/** A filter's literals: values, sets and patterns. */
export type Data = readonly unknown[];

const FIELDS = [js`first`, js`second`, js`third`];

/**
 * Literals as a shape's code reads them. The first few are fields, because an array would put two more
 * cache misses in the way of each of a million filters.
 */
export class Literals {
  readonly first: unknown;
  readonly second: unknown;
  readonly third: unknown;
  readonly rest: Data | undefined;

  constructor(data: Data) {
    this.first = data[0];
    this.second = data[1];
    this.third = data[2];
    this.rest = data.length > FIELDS.length ? data.slice(FIELDS.length) : undefined;
  }

  get data(): Data {
    const fields = [this.first, this.second, this.third];
    return this.rest ? fields.concat(this.rest) : fields.filter((literal) => literal !== undefined);
  }
}

export const NO_LITERALS = /* @__PURE__ */ new Literals([]);

/** The code that reads one from the parameter `data`. */
export function literalAt(slot: number): Code {
  const field = FIELDS[slot];
  return field ? js`data.${field}` : js`data.rest[${slot - FIELDS.length}]`;
}
