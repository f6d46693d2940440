/** The fields and values that a schema and a dialect have to offer at a place in a filter. */
import { jmsDeliveryMode } from '../../runtime/index.js';
import { FilterError } from '../diagnostics/diagnostic.js';
import { Reporter } from '../diagnostics/reporter.js';
import type { StandardField } from '../dialects/dialect.js';
import { spellName } from '../dialects/dialect.js';
import { contextFor } from '../front/check/check.js';
import { Narrowing } from '../front/check/narrowing.js';
import type { Entry, JsonScalar, Outline } from '../front/check/outline.js';
import { outlineOf } from '../front/check/schema.js';
import { seesBody, type Scope } from '../front/check/scope.js';
import { parse } from '../front/parse/parse.js';
import {
  constant,
  itemField,
  type Condition,
  type Field,
  type Variable,
} from '../tree/expression.js';
import {
  knownFieldsOf,
  SECTION_LETTERS,
  sectionNamed,
  spellingsOf,
  type Section,
} from '../tree/sections.js';
import { NO_SPAN } from '../tree/span.js';
import { isName } from '../tree/syntax.js';
import { ANY, describeType, MAP, type Type } from '../tree/types.js';
import type { Offer } from './offer.js';
import type { Level, Reference } from './position.js';

/** A schema may be huge, or refer to itself. Deeper paths come one step at a time, after a dot. */
const [MOST_NESTED_PATHS, MOST_NESTED_STEPS] = [100, 3];

/** Of one level, so many clauses may narrow the schema. */
const MOST_CONJUNCTS = 16;

interface FieldOffer extends Offer {
  readonly type: Type;
  readonly outline?: Outline;
}

const PAYLOAD: FieldOffer = { label: 'body', kind: 'field', detail: 'the payload', type: ANY };

export class FieldOffers {
  /** Of the quantifiers around the place, the nearest last. */
  private readonly variables: Variable[] = [];

  /** Its schema has only the branches that the clauses before the place leave. */
  private readonly scope: Scope;

  constructor(scope: Scope, levels: readonly Level[], text: string) {
    this.scope = scope;
    let narrowing = scope.schema && new Narrowing(scope.schema);
    for (const { variable: name, range: list, conjuncts } of levels) {
      const range = list && this.fieldOf(list);
      if (name !== undefined && range) this.variables.push({ name, range });
      for (const { start, end } of narrowing ? conjuncts.slice(0, MOST_CONJUNCTS) : []) {
        const clause = this.clauseIn(text.slice(start, end));
        if (clause) narrowing = narrowing?.where(clause);
      }
    }
    this.scope = { ...scope, schema: narrowing?.schema };
  }

  typeOf(reference: Reference | undefined): Type {
    const field = reference && this.fieldOf(reference);
    return field ? (outlineOf(this.scope.schema, field)?.type ?? field.type) : ANY;
  }

  /** The constants that a field may hold, if they are listed. */
  valuesOf(reference: Reference | undefined): Offer[] {
    const field = reference && this.fieldOf(reference);
    const values =
      field?.place.convert === 'jmsDeliveryMode'
        ? [true, false].map((isDurable) => jmsDeliveryMode(isDurable) as JsonScalar)
        : field && outlineOf(this.scope.schema, field)?.values;
    return (values ?? []).flatMap((value) => {
      const label = typeof value === 'boolean' ? undefined : this.scope.dialect.spellValue(value);
      const detail = `a value of ${lastNameIn(reference as Reference)}`;
      return label ? { label, kind: 'value', detail, aliases: [String(value)] } : [];
    });
  }

  /** What may start a field that is of the `wanted` type, or leads to one. */
  atStart(wanted: Type, isRange: boolean): Offer[] {
    const { schema, dialect } = this.scope;
    // Inside a quantifier, a list must start at its variable.
    const isBound = isRange && this.variables.length > 0;
    const variables = this.variables
      .slice(isBound ? -1 : 0)
      .reverse()
      .map((variable): FieldOffer => {
        const outline = outlineOf(schema, itemField(variable, [], ANY, NO_SPAN));
        const type = outline?.type ?? ANY;
        const detail = `each item: ${describeType(type)}`;
        return { label: spellName(dialect, variable.name), kind: 'field', detail, type, outline };
      });
    const properties = this.entriesOf(isBound ? undefined : schema, (name, type) =>
      dialect.spellPlace({ section: 'application_properties', name }, type === MAP),
    );
    // Such a `body` is the payload, and no property by that name.
    const isPayloadUnseen = this.scope.layout.withBody && !dialect.seesBody;
    const seen = properties.filter(
      ({ label, type }) => !(isPayloadUnseen && label === 'body' && type === MAP),
    );
    const { standardFields: fields, sections } = dialect;
    const standard = this.standard(fields, ({ qualifier, name }) =>
      qualifier ? `${qualifier}.${name}` : name,
    );
    const payload = !schema && !isBound && seesBody(this.scope) ? [PAYLOAD] : [];
    const own = this.withNested([...variables, ...seen, ...payload]);
    return [...ofType(wanted, [...own, ...standard]), ...this.sections(sections)];
  }

  /** What may follow `reference` and a dot. */
  afterDot(reference: Reference, wanted: Type): Offer[] {
    const { schema, dialect } = this.scope;
    const { head, steps } = reference;
    if (!dialect.hasPaths) return [];
    const section = sectionNamed(head.text);
    const written = section ? SECTION_LETTERS[section] : head.text.toLowerCase();
    const standard = dialect.standardFields.filter(({ qualifier }) => qualifier === written);
    const isQualifier = steps.length === 0 && !head.isQuoted && standard.length > 0;
    if (isQualifier) return this.standard(standard, ({ name }) => name);
    // The dialect knows whether the head is a property, or only says that one follows.
    const anyKey = { text: 'key', isQuoted: false, span: NO_SPAN };
    const field = this.fieldOf({ ...reference, steps: [...steps, anyKey] });
    if (field?.place.section !== 'application_properties') return [];
    const holder =
      field.steps.length === 0
        ? schema
        : outlineOf(schema, { ...field, steps: field.steps.slice(0, -1) });
    return ofType(
      wanted,
      this.withNested(this.entriesOf(holder, (name) => spellName(dialect, name))),
    );
  }

  /** None where a message is only its properties. */
  private sections(all: readonly Section[]): Offer[] {
    const holds = (section: Section): boolean =>
      [{ section, name: '' }, ...knownFieldsOf(section)].some((place) =>
        this.scope.layout.holds(place),
      );
    const held = all.filter(holds);
    return (held.length > 1 ? held : []).map((section) => ({
      label: `${SECTION_LETTERS[section]}.`,
      kind: 'section',
      detail: section.replace('_', ' '),
      aliases: spellingsOf(section),
    }));
  }

  private standard(
    fields: readonly StandardField[],
    spell: (field: StandardField) => string,
  ): FieldOffer[] {
    return fields
      .filter(({ place }) => this.scope.layout.holds(place))
      .map((field) => {
        const { type } = field.place;
        const aliases = spellingsOf(field.alias ?? field.name.replace(/^JMSX?/, ''));
        return { label: spell(field), kind: 'field', detail: describeType(type), aliases, type };
      });
  }

  private entriesOf(
    holder: Outline | undefined,
    spell: (name: string, type: Type) => string,
    most = Infinity,
  ): FieldOffer[] {
    const offers: FieldOffer[] = [];
    for (const [name, entry] of holder?.entries ?? []) {
      if (offers.length >= most) break;
      const outline = entry.outline();
      const { type } = outline;
      const [label, detail] = [spell(name, type), describeEntry(entry)];
      offers.push({ label, kind: 'field', detail, aliases: [name], type, outline });
    }
    return offers;
  }

  private withNested(top: FieldOffer[]): FieldOffer[] {
    const { dialect } = this.scope;
    const nested: FieldOffer[] = [];
    let level = dialect.hasNestedValues ? top : [];
    for (let depth = 0; depth < MOST_NESTED_STEPS; depth++) {
      const start = nested.length;
      for (const { label, outline } of level) {
        const spell = (name: string): string => `${label}.${spellName(dialect, name)}`;
        nested.push(...this.entriesOf(outline, spell, MOST_NESTED_PATHS - nested.length));
      }
      level = nested.slice(start);
    }
    return [...top, ...nested];
  }

  /** Undefined if it is no clause. */
  private clauseIn(text: string): Condition | undefined {
    const { scope, variables } = this;
    const reporter = new Reporter(text);
    try {
      return contextFor(scope, reporter, [...variables]).condition(
        parse(reporter, scope.dialect, scope.limits),
      );
    } catch (error) {
      if (error instanceof FilterError) return undefined;
      throw error;
    }
  }

  private fieldOf(reference: Reference): Field | undefined {
    const resolved = this.scope.dialect.resolve(reference, new Reporter(''));
    if (resolved === undefined) return undefined;
    const steps = resolved.steps.map((step) => (isName(step) ? step.text : constant(0, NO_SPAN)));
    const variable = this.variables.findLast(({ name }) => name === reference.head.text);
    const type = steps.length === 0 ? resolved.type : ANY;
    return variable
      ? itemField(variable, steps, ANY, NO_SPAN)
      : { kind: 'field', place: resolved.place, steps, type, span: NO_SPAN };
  }
}

function ofType(wanted: Type, offers: readonly FieldOffer[]): FieldOffer[] {
  return wanted === ANY ? [...offers] : offers.filter(({ type }) => type & (wanted | MAP));
}

function describeEntry({ outline, isOptional }: Entry): string {
  return describeType(outline().type) + (isOptional ? ', optional' : '');
}

function lastNameIn({ head, steps }: Reference): string {
  return (steps.findLast(isName) ?? head).text;
}
