/** Filters as plain data. */

import type { TextInDialect } from '../../dialects/index.js';

type Scalar = string | number | bigint | boolean | null | Date | Uint8Array;

/** What a field is matched against. Null matches anything, absence included. */
export type Reference = Scalar | readonly Reference[] | References;

export interface References {
  readonly [key: string]: Reference;
}

type CorrelationField =
  | 'correlationId'
  | 'messageId'
  | 'to'
  | 'replyTo'
  | 'subject'
  | 'label'
  | 'sessionId'
  | 'replyToSessionId'
  | 'contentType';

/** Keys that `compile` checks, and that the type leaves open, as each tool has its own. */
type Details<Key extends string> = { readonly [Name in Key | Capitalize<Key>]?: unknown };

/** A Service Bus rule or its filter, as the JavaScript SDK, ARM, `az` or the emulator writes it. */
type ServiceBusRule =
  | Details<'sqlExpression' | 'sqlParameters' | 'compatibilityLevel' | 'requiresPreprocessing'>
  | (Details<CorrelationField | 'requiresPreprocessing'> &
      Details<'applicationProperties' | 'properties'>)
  | Details<
      | 'name'
      | 'filter'
      | 'action'
      | 'filterType'
      | 'sqlFilter'
      | 'correlationFilter'
      | 'properties'
      | 'type'
      | 'apiVersion'
      | 'id'
      | 'location'
      | 'dependsOn'
    >;

export type StructuredFilter =
  | boolean
  | { readonly all: readonly FilterDefinition[] }
  | { readonly any: readonly FilterDefinition[] }
  | { readonly not: readonly FilterDefinition[] }
  | TextInDialect
  | { readonly eventBridge: object | string }
  | {
      readonly FilterPolicy: object | string;
      /** `MessageAttributes`, the default, or `MessageBody`. */
      readonly FilterPolicyScope?: string;
    }
  | { readonly FilterCriteria: object | string }
  | { readonly correlation: object }
  | { readonly header: References }
  | { readonly deliveryAnnotations: References }
  | { readonly messageAnnotations: References }
  | { readonly properties: References }
  | { readonly applicationProperties: References }
  | { readonly footer: References }
  | { readonly direct: string }
  | { readonly topic: string }
  | { readonly headers: References };

/** Text in the chosen dialect, a structured filter, or a Service Bus rule. */
export type FilterDefinition = string | StructuredFilter | ServiceBusRule;

export const PROPERTY_FILTER_SECTIONS = {
  header: 'header',
  deliveryAnnotations: 'delivery_annotations',
  messageAnnotations: 'message_annotations',
  properties: 'properties',
  applicationProperties: 'application_properties',
  footer: 'footer',
} as const;

/** A reference that is an AMQP array, which a message's items must equal in number. */
export class ArrayReference<Item = unknown> extends Array<Item> {}
