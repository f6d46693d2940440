/** For a filter that was given no layout: what its records can only be. */
import { BASE64_FIELDS, ownEntry } from '../../../runtime/index.js';
import type { Analysis } from '../../analyse.js';
import { BACKENDS } from '../../back/backends.js';
import { LAYOUTS } from '../../back/layouts/index.js';
import { entryPointOf } from '../../compile.js';
import { fieldsIn, isProperty, stepsFromPlace, type Field } from '../../tree/expression.js';
import { sectionNamed } from '../../tree/sections.js';
import { readRecord } from './read-record.js';
import { expectationOf, layoutClash } from './record-shape.js';
import type { JsonRecord } from './record-splitter.js';

const MOST_RECORDS = 1000;

/** A record with all of one of these comes from a Lambda event. */
const POLLED_SIGNS = [
  ['eventSource'],
  ['receiptHandle'],
  ['kinesis'],
  ['timestampType', 'headers', 'value'],
  ['redelivered', 'data'],
];

/** `more` gives the next records, and none at their end. It is called only until one of them tells. */
export async function arePlainRecords(
  analysis: Analysis,
  more: () => Promise<readonly JsonRecord[]>,
): Promise<boolean> {
  if (fieldsIn(analysis.checked).some((field) => namesSection(field, analysis))) return false;
  const expectation = expectationOf([analysis]);
  // A message that does not tell has no properties. If it matches, it must not wait for others.
  const mayWait = !entryPointOf(analysis, BACKENDS.interpreter, 'test')({});
  let [records, seen] = [await more(), 0];
  for (; records.length > 0; records = mayWait ? await more() : []) {
    for (const record of records) {
      const { object } = readRecord(record, expectation.layout);
      if (seen++ === MOST_RECORDS || (object && Object.hasOwn(object, 'application_properties')))
        return false;
      const clash = object && layoutClash(object, expectation);
      if (clash?.isCertain) return clash.layout === 'flat';
    }
  }
  return false;
}

/** Whether the filter looks inside a payload that the first record holds as Lambda does, in text. */
export async function arePolledRecords(
  { checked }: Analysis,
  more: () => Promise<readonly JsonRecord[]>,
): Promise<boolean> {
  const payloads = fieldsIn(checked)
    .filter((field) => stepsFromPlace(field).length > 0)
    .map(({ place }) => place.name)
    .filter((name) => name === 'body' || BASE64_FIELDS.includes(name));
  const [first] = payloads.length > 0 ? await more() : [];
  const record = first && readRecord(first, LAYOUTS.json).object;
  if (record === undefined || !POLLED_SIGNS.some((keys) => keys.every((key) => key in record)))
    return false;
  return payloads.some(
    (name) => typeof (record[name] ?? ownEntry(record.kinesis, name)) === 'string',
  );
}

/** On a plain record, `a.b` could as well be a path. */
function namesSection({ place, span }: Field, { text, dialect }: Analysis): boolean {
  const section = sectionNamed(/^([\w-]+)\s*\./.exec(text.slice(span.start, span.end))?.[1] ?? '');
  return !isProperty(place) || (section !== undefined && dialect.sections.includes(section));
}
