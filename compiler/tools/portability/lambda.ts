/** What Lambda and Pipes refuse in filter criteria, and what can never match a record of their source. */
import { RECORD_KEYS, type RecordSource } from '../../back/layouts/named/lambda.js';
import { suggestion } from '../../diagnostics/nearest.js';
import { oneOf, quote } from '../../diagnostics/quote.js';
import {
  dataIn,
  memberNamed,
  membersIn,
  patternTarget,
  type Inspection,
  type Member,
  type Quota,
} from './pattern-inspection.js';
import { findSlips } from './pattern-slips.js';
import type { Target } from './target.js';

export type Poller = 'Lambda' | 'Pipes';

const FILTERS: Readonly<Record<Poller, Quota>> = { Lambda: [5, 10], Pipes: [5, 5] };
const LENGTH: Quota = [4096, 4096];

const CHANGES = ['INSERT', 'MODIFY', 'REMOVE'];

/** Pipes adds these to a record after filtering it. DynamoDB sends the others of AWS's list itself. */
const ADDED_BY_PIPES = /^(eventSourceARN|eventSourceKey|invokeIdentityArn)$/;

/** Without a source, a key of any will do. */
export function pollerTarget(poller: Poller, source?: RecordSource): Target {
  return patternTarget(poller, 'FilterCriteria', (inspection, given) => {
    const [listKey = '', filters = []] = memberNamed(dataIn(given), 'Filters');
    const [list, top] = [(filters ?? []) as object[], ['FilterCriteria', listKey]];
    inspection.limit(
      top,
      list.length,
      FILTERS[poller],
      'more than # filters',
      'Join some, with a list of values or with `$or`.',
    );
    list.forEach((filter, at) => {
      const [key = '', written] = memberNamed(filter, 'Pattern');
      const [pattern, path] = [dataIn(written), [...top, at, key]];
      inspection.length(pattern, path, LENGTH);
      for (const member of membersIn(pattern, path)) {
        if (member.isAtTop) inspectTop(inspection, member, source);
        findSlips(inspection, member);
      }
    });
  });
}

export const lambda = pollerTarget('Lambda');

function inspectTop(
  inspection: Inspection,
  member: Member,
  source: RecordSource | undefined,
): void {
  const { keys, path, tests } = member;
  const [name = ''] = keys;
  const known = (source ? RECORD_KEYS[source] : Object.values(RECORD_KEYS).join(' ')).split(' ');
  const payload = source && known[0];
  if (name === 'kinesis' && (source ?? 'Kinesis') === 'Kinesis')
    inspection.suspect(
      path,
      'A filter sees the keys of `kinesis` at the top of the record.',
      'Write `data` and `partitionKey` without it.',
    );
  else inspection.topKey(member, source ? `${source} record` : 'record', known, payload);
  const isStream = source === 'Kinesis' || source === 'DynamoDB';
  if (isStream && name === payload && tests && keys.length === 1)
    inspection.refuse(
      path,
      `a test of ${quote(name)} as plain text on a stream`,
      'Test a field inside it.',
    );
  if (source === 'DynamoDB' && name === 'eventName')
    tests?.forEach((test, at) => {
      if (typeof test === 'string' && !CHANGES.includes(test) && !test.includes('${'))
        inspection.suspect(
          [...path, at],
          `DynamoDB has no event called ${quote(test)}.`,
          suggestion(test, CHANGES, `Write ${oneOf(CHANGES)}.`),
        );
    });
  if (inspection.service === 'Pipes' && ADDED_BY_PIPES.test(name))
    inspection.suspect(path, `Pipes adds ${quote(name)} only after filtering.`, 'Leave it out.');
}
