/** A layout of JavaScript objects, as data. The built-in ones are written the same way. */
import { oneOf } from '../../../diagnostics/quote.js';
import type { Field, Place } from '../../../tree/expression.js';
import {
  hasKnownFields,
  knownFieldNamed,
  type Section,
  sectionNamed,
} from '../../../tree/sections.js';
import { type Coercions, CoercionTable } from './coercions.js';
import { mayBeInherited } from './inherited-names.js';

/** For each way to read a value: the runtime's function, and whether simple values pass through it unchanged. */
const READERS = {
  plain: ['fromHost', true],
  rhea: ['fromRhea', true],
  'rhea-id': ['fromRheaId', true],
  'service-bus': ['fromServiceBus', true],
  amqplib: ['fromAmqplib', true],
  long: ['fromLong', false],
  text: ['fromText', false],
  number: ['fromNumberText', false],
  boolean: ['fromBooleanText', false],
  bytes: ['fromBytesText', false],
  seconds: ['fromSeconds', false],
  milliseconds: ['fromMilliseconds', false],
  'delivery-mode': ['fromDeliveryMode', false],
  flag: ['fromFlag', false],
  'filled-text': ['fromFilledText', false],
  headers: ['fromText', false],
  'exact-headers': ['fromText', false],
  'aws-attributes': ['fromHost', true],
  'lambda-record': ['fromHost', true],
} as const;

/** The ways to read a section whose entries are more than its keys' values. */
const LOOKUPS: Partial<Record<ReaderName, Lookup>> = {
  headers: 'headerEntry',
  'exact-headers': 'exactHeader',
  'aws-attributes': 'attributeEntry',
  'lambda-record': 'lambdaEntry',
};

type Lookup = 'headerEntry' | 'exactHeader' | 'attributeEntry' | 'lambdaEntry';

type ReaderName = keyof typeof READERS;

/** Keys joined by dots, or a list of keys. Empty for the message itself. */
type KeyPath = string | readonly string[];

interface DetailedLocation {
  readonly path: KeyPath;
  /** For a section or the body: the paths to try in turn if the message has no object at `path`. */
  readonly or?: readonly KeyPath[];
  readonly as?: ReaderName;
}

type Location = KeyPath | DetailedLocation;

export interface CustomLayout {
  /** The name of a built-in layout, to whose sections and fields these are added. */
  readonly extends?: string;
  /** By the section's name: the object that holds its fields. */
  readonly sections?: Readonly<Record<string, Location>>;
  /** Single fields: `subject`, or a section and a key, as in `m.x-opt-partition-key`. */
  readonly fields?: Readonly<Record<string, Location>>;
  /** The payload, which the event dialect and patterns call `body`. */
  readonly body?: Location;
}

export type { Coercions };

/** The way from a message to one of its fields. */
export interface FieldPath {
  /** They lead to the object that holds it. */
  readonly holderKeys: readonly string[];
  readonly otherHolders: readonly (readonly string[])[];
  readonly name: string;
  /** The runtime's function for a holder that is no plain object. */
  readonly lookup: Lookup | undefined;
  /** The runtime's function that finds the entry, if reading the key will not do. */
  readonly finder: Lookup | 'ownEntry' | undefined;
  readonly ignoresCase: boolean;
  readonly reader: (typeof READERS)[ReaderName][0];
  /** Whether strings, numbers, booleans and Dates need no reader. */
  readonly isDirect: boolean;
}

interface Spot {
  readonly path: readonly string[];
  readonly others: readonly (readonly string[])[];
  readonly as: ReaderName | undefined;
}

/** A description, checked: it gives the path to each field. */
export class FieldPaths {
  private readonly sections = new Map<Section, Spot>();
  private readonly fields = new Map<string, Spot>();
  private readonly body: Spot | undefined;
  readonly coercions: CoercionTable;
  /** The way to the object that holds the application properties, and those that lie elsewhere. */
  readonly properties: {
    holderKeys?: readonly string[];
    readonly singles: string[];
    isListed: boolean;
  } = {
    singles: [],
    isListed: true,
  };

  /** Throws a TypeError at a mistake in the description. */
  constructor(layout: CustomLayout, coercions: Coercions = {}) {
    const { sections = {}, fields = {}, body, ...others } = layout;
    const isEmpty = body === undefined && Object.keys({ ...sections, ...fields }).length === 0;
    if (Object.keys(others).length > 0 || isEmpty) {
      throw new TypeError(
        'A custom layout has `sections`, `fields` or `body`, and nothing else but `extends`.',
      );
    }
    this.body = body === undefined ? undefined : spotOf('body', body);
    if (this.bodyWays.some((keys) => keys.length === 0))
      throw new TypeError('The body needs a path.');
    for (const [name, location] of Object.entries(sections)) {
      const section = sectionNamed(name);
      if (section === undefined) throw new TypeError(`There is no section "${name}".`);
      this.sections.set(section, spotOf(name, location));
    }
    for (const [name, location] of Object.entries(fields)) {
      const spot = spotOf(name, location);
      if (spot.path.length === 0) throw new TypeError(`The field "${name}" needs a path.`);
      if (spot.others.length > 0 || (spot.as && LOOKUPS[spot.as]))
        throw new TypeError(
          `"${name}" is a field. Only a section takes \`or\`, headers or aws-attributes.`,
        );
      const place = placeNamed(name);
      this.fields.set(keyOf(place), spot);
      if (place.section === 'application_properties') this.properties.singles.push(place.name);
    }
    const holder = this.sections.get('application_properties');
    this.properties.holderKeys = holder?.path;
    this.properties.isListed = !holder?.others.length && !(holder?.as && LOOKUPS[holder.as]);
    this.coercions = new CoercionTable(coercions);
  }

  /** Undefined unless the message holds all its properties in one object, with the types that filters see. */
  get propertiesPath(): readonly string[] | undefined {
    const spot = this.sections.get('application_properties');
    const { singles, isListed } = this.properties;
    const hasOthers = !this.coercions.isEmpty || singles.length > 0 || !isListed;
    return !hasOthers && READERS[spot?.as ?? 'plain'][1] ? spot?.path : undefined;
  }

  /** The ways to the object that holds the application properties. */
  get holders(): (readonly string[])[] {
    const spot = this.sections.get('application_properties');
    return spot ? [spot.path, ...spot.others] : [];
  }

  /** The ways to the payload. None if the messages carry none. */
  get bodyWays(): (readonly string[])[] {
    return this.body ? [this.body.path, ...this.body.others] : [];
  }

  get holdsHeaders(): boolean {
    return this.sections.get('application_properties')?.as?.endsWith('headers') ?? false;
  }

  get readsLambdaRecords(): boolean {
    return this.sections.get('application_properties')?.as === 'lambda-record';
  }

  get holdsAttributes(): boolean {
    return this.sections.get('application_properties')?.as === 'aws-attributes';
  }

  /** The message's own keys at which a path starts. */
  get firstKeys(): string[] {
    const spots = [...this.sections.values(), ...this.fields.values()];
    const ways = [...spots.flatMap(({ path, others }) => [path, ...others]), ...this.bodyWays];
    return ways.flatMap((keys) => keys.slice(0, 1));
  }

  /** Unless it is told not to, `@azure/service-bus` turns the dates among a message's entries into numbers. */
  losesDates(place: Place): boolean {
    const spot = this.fields.get(keyOf(place)) ?? this.sections.get(place.section);
    return spot?.as === 'service-bus';
  }

  pathTo(place: Place, steps: Field['steps'] = []): FieldPath | undefined {
    const single = place.isBody
      ? this.body
      : this.fields.size > 0
        ? this.fields.get(keyOf(place))
        : undefined;
    const section = this.sections.get(place.section);
    const path = single ? single.path.slice(0, -1) : section?.path;
    if (path === undefined) return undefined;
    const name = single?.path.at(-1) ?? place.name;
    const ignoresCase = !single && place.ignoresCase === true;
    const lookup = single ? undefined : LOOKUPS[section?.as ?? 'plain'];
    const coercion = this.coercions.of({ place, steps }, lookup === 'headerEntry');
    const [reader, isDirect] = READERS[coercion ?? (single ?? section)?.as ?? 'plain'];
    return {
      holderKeys: path,
      otherHolders: (single ?? section)?.others ?? [],
      name,
      lookup,
      finder: lookup && !ignoresCase ? lookup : mayBeInherited(name) ? 'ownEntry' : undefined,
      ignoresCase,
      reader,
      isDirect,
    };
  }
}

/** A map's entry exists even as null, but a null in the header or properties was never sent. */
export function nullCountsAsSent({ place, steps }: Field): boolean {
  return steps.length > 0 || !hasKnownFields(place.section);
}

function keyOf({ section, name }: Place): string {
  return `${section} ${name}`;
}

function placeNamed(written: string): Place {
  const [, prefix = '', name = written] = /^([^.]+)\.(.+)$/s.exec(written) ?? [];
  const section = sectionNamed(prefix);
  const place = section && !hasKnownFields(section) ? { section, name } : knownFieldNamed(name);
  if (place === undefined || (prefix !== '' && place.section !== section)) {
    throw new TypeError(
      `There is no field "${written}". Name one such as subject, a.color or m.x-opt-key.`,
    );
  }
  return place;
}

function spotOf(name: string, location: unknown): Spot {
  const isBare = typeof location === 'string' || Array.isArray(location);
  const {
    path,
    or = [],
    as,
    ...unknown
  } = (isBare ? { path: location } : (location ?? {})) as Partial<DetailedLocation>;
  const keys = keysOf(name, path);
  const [other] = Object.keys(unknown);
  if (other !== undefined)
    throw new TypeError(`The place of "${name}" has no "${other}": use path and as.`);
  if (as !== undefined && !Object.hasOwn(READERS, as))
    throw new TypeError(`"${name}" can be read as ${oneOf(Object.keys(READERS))}.`);
  if (!Array.isArray(or)) throw new TypeError(`The \`or\` of "${name}" must be a list of paths.`);
  return { path: keys, others: or.map((each) => keysOf(name, each)), as };
}

function keysOf(name: string, path: unknown): string[] {
  const keys: unknown =
    typeof path === 'string' ? path.split('.').filter((key) => key !== '') : path;
  if (Array.isArray(keys) && keys.every((key) => typeof key === 'string')) return [...keys];
  throw new TypeError(`The place of "${name}" must be keys joined by dots, or a list of keys.`);
}
