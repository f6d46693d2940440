/** The described type of each kind of filter. */

export interface FilterType {
  readonly symbol: string;
  readonly code: number;
  /** Its name in a filter set, where a broker expects another than the symbol. */
  readonly key?: string;
}

const APACHE = 0x468c00000000;

/** By the key of the plain form. */
export const FILTER_TYPES = new Map<string, FilterType>([
  ['all', { symbol: 'amqp:all-filter', code: 0x100 }],
  ['any', { symbol: 'amqp:any-filter', code: 0x101 }],
  ['not', { symbol: 'amqp:not-filter', code: 0x102 }],
  ['true', { symbol: 'amqp:true-filter', code: 0x110 }],
  ['false', { symbol: 'amqp:false-filter', code: 0x111 }],
  ['sql', { symbol: 'amqp:sql-filter', code: 0x120, key: 'sql-filter' }],
  ['header', { symbol: 'amqp:header-filter', code: 0x170 }],
  ['deliveryAnnotations', { symbol: 'amqp:delivery-annotations-filter', code: 0x171 }],
  ['messageAnnotations', { symbol: 'amqp:message-annotations-filter', code: 0x172 }],
  ['properties', { symbol: 'amqp:properties-filter', code: 0x173 }],
  ['applicationProperties', { symbol: 'amqp:application-properties-filter', code: 0x174 }],
  ['footer', { symbol: 'amqp:footer-filter', code: 0x178 }],
  ['direct', { symbol: 'apache.org:legacy-amqp-direct-binding:string', code: APACHE }],
  ['topic', { symbol: 'apache.org:legacy-amqp-topic-binding:string', code: APACHE + 1 }],
  ['headers', { symbol: 'apache.org:legacy-amqp-headers-binding:map', code: APACHE + 2 }],
  ['noLocal', { symbol: 'apache.org:no-local-filter:list', code: APACHE + 3 }],
  ['jms', { symbol: 'apache.org:selector-filter:string', code: APACHE + 4, key: 'jms-selector' }],
]);

const KINDS = new Map<unknown, string>(
  Array.from(FILTER_TYPES).flatMap(([kind, { symbol, code }]) => [
    [symbol, kind] as const,
    [code, kind] as const,
  ]),
);

export function kindDescribedBy(descriptor: unknown): string | undefined {
  return KINDS.get(descriptor);
}

export function isGroup(kind: string): boolean {
  return kind === 'all' || kind === 'any' || kind === 'not';
}
