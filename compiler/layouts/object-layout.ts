/** Layouts whose messages are JavaScript objects, each described by data alone. */
import * as runtime from '../../runtime/index.js';
import type { Entries, Step } from '../../runtime/index.js';
import { type Code, js } from '../emit/code.js';
import type { Operand } from '../emit/operand.js';
import { constantOperand, hasType } from '../emit/variables.js';
import type { Writer } from '../emit/writer.js';
import { type Field, fieldsIn, type Place } from '../tree/expression.js';
import { hasKnownFields, type Section } from '../tree/sections.js';
import { mayBeInherited } from './inherited-names.js';
import type { FieldEmitter, FieldReader, Layout } from './layout.js';

/** The runtime's functions from a message's raw value to a filter's. */
type ValueReader = 'fromHost' | 'fromRhea' | 'fromRheaId';

export interface ObjectShape {
  readonly name: string;
  /** The keys that lead from the message to the object that holds a section's fields. */
  readonly sections: Partial<Record<Section, readonly string[]>>;
  readonly valueReader: ValueReader;
  /** Header and properties fields that are read in another way. */
  readonly fieldReaders?: Readonly<Record<string, ValueReader>>;
}

export function objectLayout(shape: ObjectShape): Layout {
  return {
    name: shape.name,
    holds: ({ section }) => shape.sections[section] !== undefined,
    reader(tree) {
      const routes = new Map(fieldsIn(tree).map(({ place }) => [place, routeTo(shape, place)]));
      return (message) => new ObjectReader(routes, message);
    },
    emitter: () => ({ fieldsFor: (writer) => new ObjectEmitter(shape, writer) }),
    messageType: (properties, isOptional) =>
      (shape.sections.application_properties ?? []).reduceRight(
        (inner, key) =>
          js`{ ${key}${isOptional ? js`?` : js``}: ${inner}; [field: string]: unknown }`,
        properties,
      ),
  };
}

/** The way from a message to one of its fields. */
interface Route {
  readonly path: readonly string[];
  readonly name: string;
  readonly mustBeOwn: boolean;
  readonly valueReader: ValueReader;
}

function routeTo(shape: ObjectShape, { section, name }: Place): Route | undefined {
  const path = shape.sections[section];
  const special = hasKnownFields(section) ? shape.fieldReaders?.[name] : undefined;
  const valueReader = special ?? shape.valueReader;
  return path && { path, name, mustBeOwn: mayBeInherited(name), valueReader };
}

/** A map's entry exists even as null, but a null in the header or properties was never sent. */
function nullCountsAsSent({ place, steps }: Field): boolean {
  return steps.length > 0 || !hasKnownFields(place.section);
}

class ObjectReader implements FieldReader {
  constructor(
    private readonly routes: ReadonlyMap<Place, Route | undefined>,
    private readonly message: unknown,
  ) {}

  read(field: Field, steps: readonly Step[]): runtime.Value {
    const route = this.routes.get(field.place);
    return route ? runtime[route.valueReader](this.raw(route, steps)) : null;
  }

  has(field: Field, steps: readonly Step[]): runtime.Outcome {
    const route = this.routes.get(field.place);
    const raw = route && this.raw(route, steps);
    return runtime.isPresent(nullCountsAsSent(field) ? raw : (raw ?? undefined));
  }

  private raw({ path, name, mustBeOwn }: Route, steps: readonly Step[]): unknown {
    let holder = this.message;
    for (const key of path) holder = this.member(holder, key);
    let raw = mustBeOwn ? runtime.ownEntry(holder, name) : this.member(holder, name);
    for (const step of steps) {
      raw = typeof step === 'string' ? runtime.entryOf(raw, step) : runtime.itemOf(raw, step.index);
    }
    return raw;
  }

  /** As in generated code, a missing message throws, and a missing section does not. */
  private member(holder: unknown, key: string): unknown {
    return holder === this.message
      ? (holder as Entries)[key]
      : (holder as Entries | undefined)?.[key];
  }
}

class ObjectEmitter implements FieldEmitter {
  constructor(
    private readonly shape: ObjectShape,
    private readonly writer: Writer,
  ) {}

  read(field: Field): Operand {
    const { unit, body } = this.writer;
    const route = routeTo(this.shape, field.place);
    if (route === undefined) return constantOperand(unit, null);
    const raw = body.declare('field', this.raw(route, field));
    const value = unit.call(route.valueReader, raw);
    return {
      value,
      presence: [js`${raw} !== undefined`],
      as: (form) =>
        form === 'time'
          ? { guards: [unit.call('isDate', raw)], code: js`${raw}.getTime()` }
          : { guards: [hasType(raw, form)], code: raw },
      isNull: () =>
        js`(typeof ${raw} === "object" ? ${unit.call('isNull', value)} : ${raw} === undefined)`,
    };
  }

  has(field: Field): Code {
    const route = routeTo(this.shape, field.place);
    const raw = route ? this.raw(route, field) : js`undefined`;
    const isKept = nullCountsAsSent(field) || route === undefined;
    return this.writer.unit.call('isPresent', isKept ? raw : js`${raw} ?? undefined`);
  }

  private raw({ path, name, mustBeOwn }: Route, { steps }: Field): Code {
    const { unit } = this.writer;
    const holder = this.holder(path);
    let raw = mustBeOwn
      ? unit.call('ownEntry', holder, name)
      : this.member(holder, name, path.length === 0);
    for (const step of steps) {
      raw =
        typeof step === 'string'
          ? unit.call('entryOf', raw, step)
          : unit.call('itemOf', raw, this.writer.operand(step).value);
    }
    return raw;
  }

  private holder(path: readonly string[]): Code {
    const { body } = this.writer;
    if (path.length === 0) return js`message`;
    return body.once(path, () => {
      const code = path.reduce(
        (outer, key, index) => this.member(outer, key, index === 0),
        js`message`,
      );
      return body.declare('section', code);
    });
  }

  private member(holder: Code, key: string, isMessage: boolean): Code {
    const { unit } = this.writer;
    return isMessage
      ? js`${unit.cast(holder, js`Entries`)}[${key}]`
      : js`${unit.cast(holder, js`Entries | undefined`)}?.[${key}]`;
  }
}
