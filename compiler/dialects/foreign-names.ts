/** What other brokers and dialects call the fields of a message, and what to write instead. */
import { quote } from '../diagnostics/quote.js';
import type { Place } from '../tree/expression.js';
import { hasKnownFields, knownFieldNamed, sectionNamed } from '../tree/sections.js';
import { amqp } from './amqp.js';
import { systemPropertyNamed } from './azure-names.js';
import type { Dialect } from './dialect.js';
import { JMS_HEADERS } from './jms-names.js';

export interface ForeignName {
  /** Who spells a field this way. */
  readonly owner: string;
  /** Undefined if no message carries the field. */
  readonly place: Place | undefined;
}

const ARTEMIS_NAMES = new Map<string, Place | undefined>([
  ['AMQPriority', knownFieldNamed('priority')],
  ['AMQDurable', knownFieldNamed('durable')],
  ['AMQExpiration', knownFieldNamed('absolute_expiry_time')],
  ['AMQTimestamp', knownFieldNamed('creation_time')],
  // The id that the user gave the message, and not the user's own.
  ['AMQUserID', knownFieldNamed('message_id')],
  ['AMQAddress', knownFieldNamed('to')],
  ['AMQGroupID', knownFieldNamed('group_id')],
  ['AMQSize', undefined],
]);

/** What Qpid takes after `amqp.`, beside AMQP's own names. */
const QPID_NAMES = new Map([
  ['delivery_mode', JMS_HEADERS.get('JMSDeliveryMode')],
  ['redelivered', JMS_HEADERS.get('JMSRedelivered')],
  ['jms_type', JMS_HEADERS.get('JMSType')],
]);

/** The spellings whose values differ from one broker to the next. */
const VALUES = new Map([
  ['h.durable', 'TRUE or FALSE'],
  ['JMSDeliveryMode', "'PERSISTENT' or 'NON_PERSISTENT'"],
  ['h.delivery_count', '0 on the first delivery'],
  ['JMSXDeliveryCount', '1 on the first delivery'],
  ['sys.DeliveryCount', '1 on the first delivery'],
  ['h.ttl', 'a number of milliseconds'],
]);

/** `key` is the name after a dot, if there is one. */
export function foreignName(name: string, key: string | undefined): ForeignName | undefined {
  if (key === undefined) {
    if (ARTEMIS_NAMES.has(name)) return { owner: 'Artemis', place: ARTEMIS_NAMES.get(name) };
    return ownedBy('JMS', JMS_HEADERS.get(name));
  }
  if (name === 'amqp') return ownedBy('Qpid', QPID_NAMES.get(key) ?? knownFieldNamed(key));
  if (name.toLowerCase() === 'sys') return ownedBy('Service Bus', systemPropertyNamed(key));
  const section = sectionNamed(name);
  if (section === undefined) return undefined;
  if (hasKnownFields(section)) return ownedBy('AMQP', knownFieldNamed(key));
  // Without the mark of an annotation, `a.b` or `m.size` is more likely one dotted name.
  const isAnnotation = section !== 'application_properties' && key.startsWith('x-');
  return isAnnotation ? { owner: 'AMQP', place: { section, name: key } } : undefined;
}

/** Artemis reads an annotation through one quoted name, such as `"m.x-opt-region"`. */
export function artemisAnnotation(name: string): ForeignName | undefined {
  if (!name.startsWith('m.x-')) return undefined;
  return { owner: 'Artemis', place: { section: 'message_annotations', name: name.slice(2) } };
}

function ownedBy(owner: string, place: Place | undefined): ForeignName | undefined {
  return place && { owner, place };
}

/** Undefined if the dialect has no name for it, or one with other values, so that a clause would need more than a new name. */
export function plainSpellingOf(place: Place, dialect: Dialect): string | undefined {
  const spelling = dialect.spellField(place);
  return VALUES.has(spelling ?? '') ? undefined : spelling;
}

export function howToRead(place: Place, dialect: Dialect): string {
  const own = dialect.spellField(place);
  const spelling = own ?? amqp.spellField(place) ?? '';
  const values = VALUES.get(spelling);
  const advice = `${quote(spelling)}${values ? `, which is ${values}` : ''}.`;
  return own === undefined
    ? `The ${dialect.name} dialect has no name for it. In the amqp dialect, write ${advice}`
    : `Write ${advice}`;
}
