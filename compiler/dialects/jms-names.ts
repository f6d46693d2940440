/** JMS headers, as the AMQP fields that carry them. */
import { replacing } from '../diagnostics/edit.js';
import { nearest, suggested } from '../diagnostics/nearest.js';
import { excerpt, quote } from '../diagnostics/quote.js';
import type { Reporter } from '../diagnostics/reporter.js';
import type { Place } from '../tree/expression.js';
import { type KnownField, knownFieldNamed } from '../tree/sections.js';
import type { Syntax } from '../tree/syntax.js';
import { ANY, BOOLEAN, NUMBER, STRING, type Type } from '../tree/types.js';
import { isSameField, type Lookalike, type Resolved } from './dialect.js';

interface JmsHeader extends Place {
  readonly type: Type;
  readonly otherwise?: Place;
}

function from(field: string, type: Type, view: Partial<Place> = {}): JmsHeader {
  return { ...(knownFieldNamed(field) as KnownField), ...view, type };
}

const TIMESTAMP = from('creation_time', NUMBER, { convert: 'jmsTime', fallback: 0 });

const DELIVERY_TIME: JmsHeader = {
  section: 'message_annotations',
  name: 'x-opt-delivery-time',
  type: NUMBER,
  convert: 'jmsTime',
  otherwise: TIMESTAMP,
};

export const JMS_HEADERS = new Map<string, JmsHeader>([
  ['JMSDeliveryMode', from('durable', STRING, { convert: 'jmsDeliveryMode' })],
  ['JMSPriority', from('priority', NUMBER, { convert: 'jmsPriority' })],
  ['JMSMessageID', from('message_id', STRING, { convert: 'jmsId', keepsStrings: true })],
  ['JMSCorrelationID', from('correlation_id', STRING, { convert: 'jmsId', keepsStrings: true })],
  ['JMSType', from('subject', STRING)],
  ['JMSDestination', from('to', STRING)],
  ['JMSReplyTo', from('reply_to', STRING)],
  ['JMSTimestamp', TIMESTAMP],
  ['JMSDeliveryTime', DELIVERY_TIME],
  ['JMSExpiration', from('absolute_expiry_time', NUMBER, { convert: 'jmsTime', fallback: 0 })],
  ['JMSRedelivered', from('delivery_count', BOOLEAN, { convert: 'jmsRedelivered' })],
  ['JMSXDeliveryCount', from('delivery_count', NUMBER, { convert: 'deliveryNumber' })],
  ['JMSXGroupID', from('group_id', STRING)],
  ['JMSXGroupSeq', from('group_sequence', NUMBER, { fallback: 0 })],
  ['JMSXUserID', from('user_id', STRING, { convert: 'jmsUserId' })],
]);

export function jmsHeaderName(place: Place): string | undefined {
  for (const [name, header] of JMS_HEADERS) if (header === place) return name;
  return undefined;
}

/** Of two headers from one field, the later shows more of it. */
export function headerFor(place: Place): string | undefined {
  const sameField = [...JMS_HEADERS].findLast(([, header]) => isSameField(header, place));
  return jmsHeaderName(place) ?? sameField?.[0];
}

export function headerLookalike(name: string): Lookalike | undefined {
  const meant = /^jms/i.test(name) ? nearest(name, JMS_HEADERS.keys()) : undefined;
  const place = JMS_HEADERS.get(meant ?? '');
  return place && { place, hint: `Did you mean \`${meant}\`?`, name: meant };
}

/** Qpid JMS shows a string id with one of these prefixes, so that is how people copy it. */
export function idWithoutPrefix({ convert }: Place, text: string): string | undefined {
  return convert === 'jmsId' ? /^ID:AMQP_(?:NO_PREFIX|STRING):(.*)/s.exec(text)?.[1] : undefined;
}

/** JMS keeps these names for headers. `JMSX…` and `JMS_…` are properties. */
export function isHeaderLike(name: string): boolean {
  return /^JMS(?![X_])/.test(name);
}

export function resolveJmsName(
  { head, steps }: Syntax<'reference'>,
  reporter: Reporter,
): Resolved | undefined {
  const { text: name, span } = head;
  const header = JMS_HEADERS.get(name);
  if (header) return { place: header, type: header.type, otherwise: header.otherwise, steps };
  if (!head.isQuoted && isHeaderLike(name)) {
    const asProperty = `If a property is meant, write "${excerpt(name)}".`;
    const advice = suggested(name, JMS_HEADERS.keys(), asProperty, (meant) =>
      replacing(span, meant),
    );
    const message = `There is no JMS header ${quote(name)}.`;
    reporter.error({ code: 'unknown-field', message, span, ...advice });
    return undefined;
  }
  return { place: { section: 'application_properties', name }, type: ANY, steps };
}
