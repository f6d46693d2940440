import { renaming } from '../../diagnostics/edit.js';
import { parseDate } from '../../../runtime/index.js';
import { unknownField } from '../../dialects/amqp-names.js';
import { hasKnownFields, knownFieldNamed, type Section } from '../../tree/sections.js';
import { NO_SPAN } from '../../tree/span.js';
import { ANY, TIMESTAMP } from '../../tree/types.js';
import { BROKEN, junction, located, type Lowered } from './lowered.js';
import type { PartContext } from './part-context.js';
import { fieldAt, matchReference } from './references.js';

export function lowerPropertyFilter(
  section: Section,
  body: unknown,
  context: PartContext,
): Lowered {
  const entries = context.entriesOf(body, 'Write { name: value, … }.');
  if (entries === undefined) return BROKEN;
  const parts = new Map<string, Lowered>();
  for (const [key, reference] of entries) {
    const here = context.at(key);
    const known = hasKnownFields(section) ? knownFieldNamed(key) : undefined;
    const place = known ?? { section, name: key };
    if (hasKnownFields(section) && known?.section !== section) {
      here.report(
        unknownField(section, key, key, NO_SPAN, (meant) =>
          meant.section === section ? renaming(here.path, meant.name) : {},
        ),
      );
    } else if (parts.has(place.name)) {
      here.error('bad-structure', 'This field is given twice, in two spellings.', 'Remove one.');
    } else {
      const field = fieldAt(place, known?.type ?? ANY, here);
      const wanted = field?.type === TIMESTAMP ? asDate(reference) : reference;
      if (field) parts.set(place.name, located(matchReference(field, wanted, here, true), here));
    }
  }
  return {
    condition: junction(
      'and',
      Array.from(parts.values(), ({ condition }) => condition),
    ),
    plain: Object.fromEntries(Array.from(parts, ([name, { plain }]) => [name, plain])),
  };
}

/** JSON has no dates, so a field that is known to hold one takes milliseconds or ISO 8601 too. */
function asDate(reference: unknown): unknown {
  const time = typeof reference === 'string' ? parseDate(reference) : reference;
  return typeof time === 'number' || typeof time === 'bigint' ? new Date(Number(time)) : reference;
}
