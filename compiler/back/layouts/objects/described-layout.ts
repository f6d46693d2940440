import { MessageForm, parseDate } from '../../../../runtime/index.js';
import type { JsonObject } from '../../../tree/json-values.js';
import { FieldPaths, type Coercions, type CustomLayout } from './field-paths.js';
import type { MessageLayout } from './message-layout.js';
import { objectLayout } from './object-layout.js';
import { ownFieldsOf, type Habits } from './own-fields.js';

/** What a description does not tell about a client library. */
export interface Traits extends Pick<MessageLayout, 'adviceOnText' | 'fromRecord'> {
  /** Default: `bag` if its properties are headers, and else `plain`. */
  readonly form?: MessageForm['kind'];
  /** Beside those that the layout reads: the keys by which its messages are known. Without them, any object is one. */
  readonly otherKeys?: readonly string[];
  readonly habits?: Habits;
}

export function describedLayout(
  name: string,
  description: CustomLayout,
  traits: Traits = {},
  coerce: Coercions = {},
): MessageLayout {
  const { form = 'plain', otherKeys, habits, ...members } = traits;
  const { sections = {}, fields = {} } = description;
  const paths = new FieldPaths(description, coerce);
  const keys = otherKeys ? [...new Set([...otherKeys, ...paths.firstKeys])] : [];
  // That the message itself is an object does not show that it is one of the library's.
  const holders = paths.holders.filter((way) => way.length > 0 || !otherKeys);
  return {
    ...objectLayout(name, paths, new MessageForm(paths.holdsHeaders ? 'bag' : form, holders, keys)),
    ...members,
    paths,
    description,
    isRecord:
      description.body === undefined &&
      Object.keys({ ...sections, ...fields }).length === 1 &&
      sections.application_properties !== undefined,
    ownFields: habits && ownFieldsOf(description, habits),
    declares: (property) =>
      Object.hasOwn(coerce, property) || Object.hasOwn(fields, `a.${property}`),
    coerced: (coercions) => describedLayout(name, description, traits, coercions),
  };
}

/** A `fromRecord`. JSON has no dates, but the type of these fields is known. */
export function withDatesAt(names: readonly string[]): (record: JsonObject) => JsonObject {
  return (record) => {
    for (const name of names) {
      const value = record[name];
      const time = typeof value === 'string' ? parseDate(value) : value;
      if (typeof time === 'number') record[name] = new Date(time);
    }
    return record;
  };
}
