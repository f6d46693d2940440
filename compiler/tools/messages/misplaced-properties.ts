import { isBytes, decodeUtf8 } from '../../../runtime/index.js';
import { quote } from '../../diagnostics/quote.js';
import type { JsonObject } from '../../tree/json-values.js';
import type { RecordMessage } from './record-shape.js';
import { adviceFor, layoutHolding, type Expectation, type Misfit } from './record-shape.js';

const [MOST_RECORDS, MOST_LEVELS, MOST_ENTRIES] = [100, 4, 1000];

export type Sighting = Misfit & { readonly line: number };

/** Notices when no message has any of the filters' properties, although the records name one elsewhere. */
export class MisplacedProperties {
  private isAnyInPlace = false;
  private searched = 0;
  private sighting: Sighting | undefined;

  constructor(private readonly expectation: Expectation) {}

  get finding(): Sighting | undefined {
    return this.isAnyInPlace ? undefined : this.sighting;
  }

  note(message: RecordMessage, line: number): void {
    if (this.isAnyInPlace || (!this.sighting && this.searched >= MOST_RECORDS)) return;
    const { properties, layout, hasProperty } = this.expectation;
    this.isAnyInPlace ||= hasProperty(message);
    if (this.isAnyInPlace || this.sighting) return;
    this.searched++;
    const path = pathToAny(objectOf(message), properties);
    if (path === undefined) return;
    const holding = layoutHolding((keys) => keys.join() === path.slice(0, -1).join());
    const other = layout.isJsonText || holding === layout.name ? undefined : holding;
    const advice = layout.isJsonText ? JSON_ADVICE : other ? adviceFor(other) : OTHER_ADVICE;
    const place = path.length > 1 ? `in ${quote(path.slice(0, -1).join('.'))}` : 'at its top';
    const problem = `no message has the property ${quote(path.at(-1) ?? '')} where the layout ${layout.name} looks, but this record has it ${place}.`;
    this.sighting = { line, problem, layout: other, advice };
  }
}

const OTHER_ADVICE = 'Name its whole path on the layout flat, or describe a layout in a manifest.';

const JSON_ADVICE = 'Name its whole path, or make each event a record of its own.';

/** Damage is reported elsewhere. */
export function objectOf(message: RecordMessage): JsonObject {
  if (typeof message !== 'string' && !isBytes(message)) return message;
  try {
    return JSON.parse(isBytes(message) ? decodeUtf8(message) : message) as JsonObject;
  } catch {
    return {};
  }
}

/** The shortest, in a search that is kept small. A name in a list counts, as kcat writes headers so. */
function pathToAny(record: JsonObject, names: ReadonlySet<string>): string[] | undefined {
  const places: [holder: object, path: string[]][] = [[record, []]];
  for (const [holder, path] of places) {
    const entries = Object.entries<unknown>(
      (Array.isArray(holder) ? holder.slice(0, MOST_ENTRIES) : holder) as JsonObject,
    );
    for (const [key, value] of entries) {
      const name = Array.isArray(holder) && path.at(-1) === 'headers' ? value : key;
      if (typeof name === 'string' && names.has(name)) return [...path, name];
      const isHolder = typeof value === 'object' && value !== null && !ArrayBuffer.isView(value);
      if (isHolder && path.length < MOST_LEVELS && places.length < MOST_ENTRIES)
        places.push([value, [...path, key]]);
    }
  }
  return undefined;
}
