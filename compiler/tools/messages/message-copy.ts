/** The copy of a message that one rule's action works on. The interpreter computes the values. */
import * as runtime from '../../../runtime/index.js';
import { Failure, NULL_VALUE, type Step, type Value } from '../../../runtime/index.js';
import { computedName, type FieldReader, NO_FIELDS } from '../../back/emit/layout.js';
import { Evaluation } from '../../back/interpret/evaluation.js';
import { spellBriefly } from '../../back/interpret/value-words.js';
import type { MessageLayout } from '../../back/layouts/objects/message-layout.js';
import { quote } from '../../diagnostics/quote.js';
import { printStatement } from '../../dialects/azure-actions.js';
import { systemName, systemPropertyNamed, userProperty } from '../../dialects/azure-names.js';
import type { Action, Statement } from '../../tree/action.js';
import { type Field, isProperty, type Place } from '../../tree/expression.js';
import { isJsonObject, type JsonObject, tagFor } from '../../tree/json-values.js';
import { NO_SPAN } from '../../tree/span.js';
import { ANY } from '../../tree/types.js';
import { conversionToSystem, conversionToTypeOf, isoText } from './action-conversions.js';
import { withMember } from './json-members.js';
import { propertiesIn } from './record-shape.js';

/** A message, and the JSON that it was read from. */
export interface Sent {
  readonly message: unknown;
  readonly text: string;
}

/** An action can read what it sets in these, but the subscription gets the sender's value if there is one. */
const KEPT_AS_SENT = [
  'MessageId',
  'CorrelationId',
  'To',
  'ReplyTo',
  'ReplyToSessionId',
  'SessionId',
];

const PARTITION_KEY = systemPropertyNamed('PartitionKey') as Place;

export class MessageCopy {
  private readonly properties = Object.create(null) as Record<string, Value>;
  private readonly changedProperties = new Set<string>();
  private readonly changedSystem = new Map<Place, Value>();
  private readonly reader: FieldReader = {
    ...NO_FIELDS,
    read: (field, steps) => this.read(field, steps),
  };

  constructor(
    private readonly sent: Sent,
    private readonly layout: MessageLayout,
    ruleName: string,
  ) {
    for (const name of Object.keys(this.sentProperties ?? {}))
      this.properties[name] = this.sentValue(userProperty(name));
    this.store('RuleName', ruleName);
  }

  /** Says why it fails, if it does. The statements before that one have had their effect. */
  run(action: Action): string | undefined {
    for (const statement of action) {
      const fault = this.execute(statement);
      if (fault !== undefined) return `${quote(printStatement(statement))} ${fault}.`;
    }
    return undefined;
  }

  /** The sender's JSON, in which only what has changed is written anew. */
  get text(): string {
    const { paths } = this.layout;
    const holder = paths.propertiesPath ?? [];
    const edits: [path: readonly string[], value: unknown][] = [];
    for (const name of this.changedProperties) {
      const value = this.properties[name];
      edits.push([[...holder, name], value === undefined ? undefined : asJson(value)]);
    }
    for (const [place, value] of this.changedSystem) {
      const path = paths.pathTo(place);
      const isKept =
        KEPT_AS_SENT.includes(systemName(place) ?? '') && this.sentValue(place) !== null;
      if (path === undefined || value === NULL_VALUE || isKept) continue;
      const written = value instanceof runtime.Timestamp ? isoText(value) : value;
      edits.push([[...path.holderKeys, path.name], written]);
    }
    return edits.reduce((text, [path, value]) => withMember(text, path, value), this.sent.text);
  }

  private execute({ target, value: expression }: Statement): string | undefined {
    if (expression === undefined) return void this.store(target.name, undefined);
    const value = new Evaluation(this.reader).valueOf(expression) ?? NULL_VALUE;
    if (value instanceof Failure)
      return value === runtime.DIVISION_BY_ZERO ? 'divides by zero' : `fails with ${value.code}`;
    const name = systemName(target);
    const { noun, of } = name
      ? conversionToSystem(name)
      : conversionToTypeOf(this.properties[this.keyOf(target.name)]);
    const converted = value === NULL_VALUE ? value : of(value);
    if (converted === undefined) return `cannot convert ${spellBriefly(value)} to ${noun}`;
    if (name === undefined) return void this.store(target.name, converted);
    this.changedSystem.set(target, converted);
    if (name === 'SessionId') this.changedSystem.set(PARTITION_KEY, converted);
    return undefined;
  }

  private read({ place }: Field, steps: readonly Step[]): Value {
    if (!isProperty(place)) return this.changedSystem.get(place) ?? this.sentValue(place);
    const name = place.isComputed ? computedName(steps) : place.name;
    return (runtime.namedEntry(this.properties, name) as Value | undefined) ?? null;
  }

  /** Undefined removes it. */
  private store(name: string, value: Value | undefined): void {
    const key = this.keyOf(name);
    this.changedProperties.add(key);
    if (value === undefined) delete this.properties[key];
    else this.properties[key] = value;
  }

  /** A property keeps the spelling that it has. */
  private keyOf(name: string): string {
    if (name in this.properties) return name;
    const wanted = runtime.caseless(name);
    return Object.keys(this.properties).find((key) => runtime.caseless(key) === wanted) ?? name;
  }

  private get sentProperties(): JsonObject | undefined {
    const holder = propertiesIn(this.sent.message as JsonObject, this.layout);
    return isJsonObject(holder) ? holder : undefined;
  }

  private sentValue(place: Place): Value {
    const field: Field = { kind: 'field', place, steps: [], type: ANY, span: NO_SPAN };
    return this.layout.reader(field)(this.sent.message).read(field, []);
  }
}

/** With the tags that a record may have. A uuid is its text. */
function asJson(value: Value): unknown {
  if (value instanceof runtime.WholeFloat) return value.float;
  if (value instanceof runtime.Timestamp) return tagFor(new Date(Number(value.milliseconds)));
  if (value instanceof runtime.Binary) return runtime.dotnetText(value) ?? tagFor(value.bytes);
  if (value instanceof runtime.Opaque)
    return JSON.parse(JSON.stringify(value.contents(), (_, part: unknown) => tagFor(part) ?? part));
  return tagFor(value) ?? value;
}
