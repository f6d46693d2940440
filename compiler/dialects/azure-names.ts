/** Service Bus's system and user properties, as the AMQP fields that carry them. */
import { replacing } from '../diagnostics/edit.js';
import { NULL_VALUE, Timestamp, YEAR_ONE } from '../../runtime/index.js';
import { suggested } from '../diagnostics/nearest.js';
import { excerpt, oneOf, quote } from '../diagnostics/quote.js';
import type { Reporter } from '../diagnostics/reporter.js';
import type { Place } from '../tree/expression.js';
import { type KnownField, knownFieldNamed } from '../tree/sections.js';
import { isName, type Name, type Syntax } from '../tree/syntax.js';
import { ANY, NUMBER, STRING, TIMESTAMP, type Type } from '../tree/types.js';
import { isSameField, type Lookalike, type Resolved } from './dialect.js';

interface SystemProperty extends Place {
  readonly type: Type;
}

function field(name: string): SystemProperty {
  return { fallback: NULL_VALUE, ...(knownFieldNamed(name) as KnownField) };
}

function annotation(name: string, type: Type): SystemProperty {
  return { section: 'message_annotations', name: `x-opt-${name}`, type, fallback: NULL_VALUE };
}

const LABEL = field('subject');

export const SYSTEM_PROPERTIES = new Map<string, SystemProperty>([
  ['MessageId', field('message_id')],
  ['CorrelationId', field('correlation_id')],
  ['To', field('to')],
  ['ReplyTo', field('reply_to')],
  ['ContentType', field('content_type')],
  ['Label', LABEL],
  ['Subject', LABEL],
  ['SessionId', field('group_id')],
  ['ReplyToSessionId', field('reply_to_group_id')],
  ['TimeToLive', field('ttl')],
  ['DeliveryCount', { ...field('delivery_count'), convert: 'deliveryNumber' }],
  ['ExpiresAtUtc', field('absolute_expiry_time')],
  ['PartitionKey', annotation('partition-key', STRING)],
  ['ViaPartitionKey', annotation('via-partition-key', STRING)],
  ['SequenceNumber', annotation('sequence-number', NUMBER)],
  ['EnqueuedSequenceNumber', annotation('enqueue-sequence-number', NUMBER)],
  ['EnqueuedTimeUtc', annotation('enqueued-time', TIMESTAMP)],
  // The service shows an unset one as .NET's least date.
  [
    'ScheduledEnqueueTimeUtc',
    { ...annotation('scheduled-enqueue-time', TIMESTAMP), fallback: new Timestamp(YEAR_ONE) },
  ],
  ['LockedUntilUtc', annotation('locked-until', TIMESTAMP)],
  ['DeadLetterSource', annotation('deadletter-source', STRING)],
]);

/** The service has these, but no message carries them. */
const SERVICE_PROPERTIES = new Map<string, SystemProperty>(
  ['Size', 'State', 'LockToken', 'ForcePersistence'].map((name) => [
    name,
    { section: 'message_annotations', name, type: ANY },
  ]),
);

const ALL_PROPERTIES = [...SYSTEM_PROPERTIES, ...SERVICE_PROPERTIES];

export function systemName(place: Place): string | undefined {
  return ALL_PROPERTIES.find(([, each]) => each === place)?.[0];
}

export function systemNameFor(place: Place): string | undefined {
  const found = ALL_PROPERTIES.find(([, each]) => isSameField(each, place));
  return found && `sys.${found[0]}`;
}

const BY_LOWER_CASE = new Map(
  Array.from(SYSTEM_PROPERTIES, ([name, place]) => [name.toLowerCase(), place]),
);

/** One that messages carry, by its name in any case. */
export function systemPropertyNamed(name: string): Place | undefined {
  return BY_LOWER_CASE.get(name.toLowerCase());
}

/** Senders have their own `label`, `subject` and `to`, so those count only as the service spells them. */
export function systemLookalike(name: string): Lookalike | undefined {
  const isEveryday = /^(label|subject|to)$/i.test(name) && !SYSTEM_PROPERTIES.has(name);
  const place = isEveryday ? undefined : systemPropertyNamed(name);
  const meant = place && systemNameFor(place);
  return place && { place, hint: `For the system property, write \`${meant}\`.`, name: meant };
}

export function userProperty(name: string): Place {
  return { section: 'application_properties', name, ignoresCase: true, keepsNull: true };
}

/** Only double quotes take a control character. */
export function quoteAzureName(name: string): string {
  return /\p{Cc}/u.test(name)
    ? `"${name.replaceAll('"', '""')}"`
    : `[${name.replaceAll(']', ']]')}]`;
}

export function resolveAzureName(
  { head, steps, span }: Syntax<'reference'>,
  reporter: Reporter,
): Resolved | undefined {
  const [key] = steps;
  if (key === undefined) return { place: userProperty(head.text), type: ANY, steps };
  const scope = head.isQuoted ? '' : head.text.toLowerCase();
  if (steps.length === 1 && isName(key)) {
    if (scope === 'user') return { place: userProperty(key.text), type: ANY, steps: [] };
    if (scope === 'sys') return resolveSystemName(key, reporter);
  }
  const asOneName = quoteAzureName(reporter.text.slice(span.start, span.end));
  const hint = `Only \`sys.\` and \`user.\` take a dot. For one name, write ${excerpt(asOneName)}.`;
  reporter.error({
    code: 'syntax',
    message: 'The azure dialect has no nested values.',
    span,
    hint,
    ...replacing(span, asOneName),
  });
  return undefined;
}

function resolveSystemName({ text, span }: Name, reporter: Reporter): Resolved | undefined {
  const found = ALL_PROPERTIES.find(([name]) => name.toLowerCase() === text.toLowerCase());
  if (found) {
    const [name, place] = found;
    const isUnknowable = SERVICE_PROPERTIES.has(name);
    return { place, type: place.type, steps: [], alwaysExists: true, isUnknowable };
  }
  const names = ALL_PROPERTIES.map(([name]) => name);
  const advice = suggested(text, names, `Use ${oneOf(names)}.`, (meant) => replacing(span, meant));
  const message = `There is no system property ${quote(text)}.`;
  reporter.error({ code: 'unknown-field', message, span, ...advice });
  return undefined;
}
