import { objectLayout } from './object-layout.js';
import { wire } from './wire-layout.js';

/** Messages as the rhea client decodes them, or takes them to send. */
const rhea = objectLayout({
  name: 'rhea',
  sections: {
    header: [],
    properties: [],
    delivery_annotations: ['delivery_annotations'],
    message_annotations: ['message_annotations'],
    application_properties: ['application_properties'],
    footer: ['footer'],
  },
  valueReader: 'fromRhea',
  fieldReaders: { message_id: 'fromRheaId', correlation_id: 'fromRheaId' },
});

/** A plain record of application properties. */
const flat = objectLayout({
  name: 'flat',
  sections: { application_properties: [] },
  valueReader: 'fromHost',
});

export const LAYOUTS = { rhea, wire, flat };
export type LayoutName = keyof typeof LAYOUTS;
