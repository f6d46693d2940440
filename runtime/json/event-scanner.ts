import type { Entries } from '../host/host-values.js';
import { JsonScanner } from './scanner.js';

/** For the rules of a bus in a built module: a queue has an event's text, but a handler gets it parsed. */
export class EventScanner extends JsonScanner {
  override open(message: unknown): JsonScanner {
    return super.open(textOfEvent(message));
  }
}

/** Anything without the envelope stays as it is, so that another service's message is no event. */
function textOfEvent(message: unknown): unknown {
  try {
    const event = message as Entries;
    const isParsed = (event['source'] ?? event['detail-type'] ?? event['detail']) !== undefined;
    return isParsed ? JSON.stringify(event) : message;
  } catch {
    return message;
  }
}
