import { ANY_ATTRIBUTE } from '../../../runtime/index.js';
import type { Analysis } from '../../analyse.js';
import { BACKENDS } from '../../back/backends.js';
import type { Layout } from '../../back/emit/layout.js';
import { nearest } from '../../diagnostics/nearest.js';
import { quote } from '../../diagnostics/quote.js';
import { fieldNames } from '../../dialects/print.js';
import { junction } from '../../front/structured/lowered.js';
import { ALWAYS } from '../../front/structured/pattern-operators.js';
import { someOf } from '../../front/structured/pattern-sites.js';
import { fieldsIn, stepsFromPlace, type Condition, type Field } from '../../tree/expression.js';
import { BOOLEAN } from '../../tree/types.js';
import { objectOf } from './misplaced-properties.js';
import type { RecordMessage } from './record-shape.js';

const [MOST_WATCHED, MOST_SHOWN, MOST_KEYS] = [100, 5, 2000];

type Test = (message: unknown) => boolean;

/** The fields that some filters name, and that no message has had so far. Most are slips. */
export class UnseenFields {
  private readonly fields = new Map<string, Field>();
  /** One pass over a message serves them all. */
  private hasAny: Test | undefined;
  private firstKeys: ReadonlySet<string> | undefined;

  constructor(
    analyses: readonly Analysis[],
    private readonly layout: Layout,
  ) {
    for (const { checked, dialect } of analyses) {
      for (const field of fieldsIn(checked).filter(isWorthWatching)) {
        const [name] = fieldNames({ ...field, written: undefined }, dialect);
        if (name && this.fields.size < MOST_WATCHED && layout.holds(field.place))
          this.fields.set(name, field);
      }
    }
  }

  /** A sentence that starts in lower case. Undefined if there is none, or there was no message. */
  get finding(): string | undefined {
    const { fields, firstKeys } = this;
    if (firstKeys === undefined || fields.size === 0) return undefined;
    const shown = [...fields].slice(0, MOST_SHOWN);
    const keys = shown.flatMap(([, field]) => [field.place.name, ...stepsFromPlace(field)]);
    const [slip] = keys.flatMap((key) => {
      const meant = typeof key === 'string' && !firstKeys.has(key) && nearest(key, firstKeys);
      return meant ? ` Is ${quote(key)} a slip for ${quote(meant)}?` : [];
    });
    const more = fields.size > shown.length ? `, or ${fields.size - shown.length} more` : '';
    return `no record has ${shown.map(([name]) => quote(name)).join(', or ')}${more}.${slip ?? ''}`;
  }

  note(message: RecordMessage): void {
    const { fields, layout } = this;
    if (this.firstKeys === undefined && layout.misfit(message) !== undefined) return;
    this.firstKeys ??= keysIn(objectOf(message));
    if (fields.size === 0) return;
    this.hasAny ??= BACKENDS.auto(
      junction('or', Array.from(fields.values(), presenceOf)),
      layout,
      'test',
    );
    if (!this.hasAny(message)) return;
    for (const [name, field] of fields)
      if (BACKENDS.interpreter(presenceOf(field), layout, 'test')(message)) fields.delete(name);
    this.hasAny = undefined;
  }
}

function isWorthWatching({ place, steps }: Field): boolean {
  const isFixed = steps.every((step) => typeof step === 'string' || step.kind === 'constant');
  return isFixed && place.name !== ANY_ATTRIBUTE && !place.isComputed && place.section !== 'header';
}

/** For a field in a list's items, that some item has it. */
function presenceOf(field: Field): Condition {
  const { span } = field;
  let presence: Condition = field.spread
    ? someOf(field, ALWAYS)
    : { kind: 'exists', field, type: BOOLEAN, span };
  for (let { variable } = field; variable; { variable } = variable.range)
    presence = someOf(variable.range, presence);
  if (!field.spread || field.place.metaName) return presence;
  // An empty list or an object has no leaves, but is there.
  const plain = { ...field, steps: stepsFromPlace(field), variable: undefined, spread: undefined };
  return junction('or', [presence, presenceOf(plain)]);
}

/** At any depth. */
function keysIn(record: object): Set<string> {
  const [keys, holders] = [new Set<string>(), [record]];
  for (const holder of holders) {
    for (const [key, value] of Object.entries(
      Array.isArray(holder) ? holder.slice(0, 1) : holder,
    )) {
      if (!Array.isArray(holder)) keys.add(key);
      if (typeof value === 'object' && value !== null && !ArrayBuffer.isView(value))
        holders.push(value as object);
    }
    if (keys.size + holders.length > MOST_KEYS) break;
  }
  return keys;
}
