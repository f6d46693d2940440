/** Writes the values that the search has chosen as a message of plain objects. */
import type { Value } from '../../runtime/index.js';
import * as runtime from '../../runtime/index.js';
import type { FieldPath } from '../back/layouts/objects/field-paths.js';
import { branchesOf, outlineAt, type Outline } from '../front/check/outline.js';
import * as types from '../tree/types.js';
import { ABSENT, type Blank, type Blanks, type Candidate } from './blanks.js';
import { rawOf, type Format } from './candidates.js';
import { Conformance } from './conformance.js';
import type { Effort } from './logic/effort.js';
import { times } from './values/numbers.js';

type Holder = Record<string, unknown>;
type Member = readonly [key: string, raw: unknown];

/** A schema may demand a value inside itself without end. */
const MOST_LEVELS = 12;

/** Lists in lists multiply, so each value counts as work. */
const VALUE_STEPS = 20;

export class ExampleWriter {
  private readonly conformance: Conformance;

  constructor(
    private readonly blanks: Blanks,
    private readonly chosen: (blank: Blank) => Candidate,
    private readonly format: Format,
    private readonly effort: Effort,
  ) {
    this.conformance = new Conformance(
      blanks,
      (blank, test) => test(this.valueIn(blank)),
      format,
      effort,
    );
  }

  message(): Holder {
    const { blanks } = this;
    const message = {};
    const branch = this.branchFor(undefined, blanks.schema);
    const properties = blanks.inside();
    for (const blank of new Set([...blanks.roots.values(), ...properties])) {
      const { path } = blank;
      if (path === undefined) continue;
      const isProperty = blank.place?.section === 'application_properties';
      for (const [key, raw] of this.membersFor(blank, isProperty ? branch : undefined)) {
        // An empty section shows where the properties would be.
        if (raw !== undefined || isProperty)
          putAt(message, blank.isDotted ? { ...path, name: key } : path, raw);
      }
    }
    for (const [name, raw] of this.missingIn(branch, properties)) {
      const isBody = blanks.hasBody && name === 'body';
      const path = blanks.paths.pathTo({ section: 'application_properties', name, isBody });
      if (path) putAt(message, path, typeof raw === 'object' ? raw : rawOf(raw as Value, { path }));
    }
    return message;
  }

  private valueIn(blank: Blank): Candidate {
    return !blank.parent || blank.liesIn(this.valueIn(blank.parent)) ? this.chosen(blank) : ABSENT;
  }

  /** One that the chosen values fit. */
  private branchFor(blank: Blank | undefined, outline: Outline | undefined): Outline | undefined {
    if (outline?.branches === undefined) return outline;
    return (
      branchesOf(outline).find((branch) => this.conformance.ofBranch(blank, branch) === true) ??
      outline
    );
  }

  private membersFor(blank: Blank, ofHolder: Outline | undefined): Member[] {
    const { key, isDotted } = blank;
    const raw = this.written(blank, ofHolder && !isDotted ? outlineAt(ofHolder, key) : undefined);
    return isDotted
      ? Object.entries(raw ?? {}).map(([rest, inner]) => [`${key}.${rest}`, inner])
      : [[key, raw]];
  }

  private written(blank: Blank, outline: Outline | undefined): unknown {
    this.effort.spend(VALUE_STEPS);
    const { raw } = this.chosen(blank);
    if (!Array.isArray(raw) && types.typeOf(runtime.fromHost(raw)) !== types.MAP) return raw;
    const branch = this.branchFor(blank, outline);
    if (Array.isArray(raw)) {
      // The items that no blank stands for must not change what a quantifier finds.
      const last = [...blank.items.values()].at(-1);
      return times(raw.length, (index) => {
        const item =
          blank.items.get(index) ?? (index < (branch?.fixedItems ?? 0) ? undefined : last);
        return item ? this.written(item, branch?.item(index)) : this.sample(branch?.item(index));
      });
    }
    const inside = this.blanks.inside(blank);
    return holderOf([
      ...inside.flatMap((each) => this.membersFor(each, branch)),
      ...this.missingIn(branch, inside),
    ]);
  }

  /** Values for the keys that the outline demands, and for which no blank stands. */
  private missingIn(outline: Outline | undefined, blanks: readonly Blank[], level = 0): Member[] {
    const taken = new Set(blanks.flatMap(({ key, isDotted }) => (isDotted ? [] : key)));
    return [...(outline?.entries ?? [])]
      .filter(([key, { isOptional }]) => !isOptional && !taken.has(key))
      .map(([key, entry]) => [key, this.sample(entry.outline(), level + 1)]);
  }

  private sample(sum: Outline | undefined, level = 0): unknown {
    this.effort.spend(VALUE_STEPS);
    if (sum === undefined || level > MOST_LEVELS) return null;
    const value = sum.values?.[0] ?? sampleOf(sum, this.format);
    if (value !== undefined) return runtime.toHost(value);
    if (sum.type & types.LIST) return [];
    const object = sum.isNullable
      ? undefined
      : branchesOf(sum).find(({ type }) => type & types.MAP);
    return object ? holderOf(this.missingIn(object, [], level)) : null;
  }
}

function sampleOf(sum: Outline, { isJson }: Format): Value | undefined {
  const listed = branchesOf(sum).find(({ values }) => values?.length)?.values?.[0];
  const { type } = sum;
  if (listed !== undefined) return listed;
  if (type & types.STRING) return 'any';
  if (type & types.NUMBER) return 1;
  if (type & types.BOOLEAN) return true;
  if (type & types.TIMESTAMP) return isJson ? new Date(0).toJSON() : new runtime.Timestamp(0);
  return type & types.BINARY ? new runtime.Binary(Uint8Array.of(1)) : undefined;
}

function holderOf(members: readonly Member[]): Holder {
  return Object.fromEntries(members.filter(([, raw]) => raw !== undefined));
}

/** A filter may name `__proto__`, which assignment would not make a key. */
function put(holder: object, key: string, value: unknown): void {
  if (value !== undefined)
    Object.defineProperty(holder, key, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
}

function putAt(message: Holder, { holderKeys, name, lookup }: FieldPath, raw: unknown): void {
  const holder = holderKeys.reduce((outer, key) => {
    if (!(runtime.ownEntry(outer, key) instanceof Object)) put(outer, key, {});
    return outer[key] as Holder;
  }, message);
  if (lookup === 'attributeEntry')
    put(holder, name === runtime.ANY_ATTRIBUTE ? 'another' : name, asAttribute(raw));
  else if (lookup === 'lambdaEntry' && runtime.BASE64_FIELDS.includes(name))
    put(holder, name, asPayload(raw));
  else put(holder, name, raw);
}

function asAttribute(raw: unknown): unknown {
  if (typeof raw === 'string') return { DataType: 'String', StringValue: raw };
  if (raw instanceof Uint8Array) return { DataType: 'Binary', BinaryValue: base64Of(raw) };
  if (Array.isArray(raw) && raw.every((item) => typeof item === 'string'))
    return { DataType: 'String.Array', StringValue: JSON.stringify(raw) };
  return Number.isFinite(raw) ? { DataType: 'Number', StringValue: String(raw) } : raw;
}

/** An object stays as it is, for people to read. */
function asPayload(raw: unknown): unknown {
  return typeof raw === 'string' ? base64Of(runtime.encodeUtf8(raw)) : raw;
}

function base64Of(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}
