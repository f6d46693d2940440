/** Filters on which `--target rabbitmq` has a verdict. The external tests put each to the real broker. */
import rhea from 'rhea';

const { wrap_double, wrap_symbol, wrap_ulong, wrap_binary } = rhea.types;

const numbered = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`f${index}`, index]));
const clauses = (count) => Array(count).fill('n = 4').join(' OR ');
const DAY = new Date('2026-01-01');

export const MESSAGES = [
  {},
  { subject: 'paid', application_properties: { n: 4 } },
  { subject: 'paid', priority: 7, content_type: 'text/plain', group_sequence: 6, message_id: 7 },
  { subject: '2026-01-01', content_type: '&p:text/', content_encoding: 'gzip', creation_time: DAY },
  { message_id: wrap_ulong(Buffer.from('1000000000000001', 'hex')), content_type: '&x' },
  { application_properties: { s: 'a', t: 'b', n: 4, m: 1, code: 'P1D', at: DAY } },
  { application_properties: { s: 'a\nc', n: wrap_double(4), m: null, far: wrap_double(Infinity) } },
  { application_properties: { s: wrap_symbol('a_c'), n: '4', big: 2 ** 40, tags: ['x'] } },
  { application_properties: { ...numbered(17), 'x y': 1, bytes: wrap_binary(Buffer.of(1)) } },
];

/** It drops these, or a part of them. */
export const REFUSED = [
  ['- -n = 4', /two signs/],
  ['n = - -4', /two signs/],
  ['a.[x y] = 1', /section before a name in brackets/],
  ["p.[subject] = 'paid'", /section before a name in brackets/],
  ['(n) IS NULL', /IS NULL on anything but a field/],
  [{ properties: { subject: null } }, /null in a properties filter/],
  [{ properties: { groupSequence: 2 ** 32 } }, /type cannot hold/],
  [{ properties: { 'message-id': -1 } }, /type cannot hold/],
  [{ properties: { correlation_id: 1.5 } }, /type cannot hold/],
  [{ properties: {} }, /empty property filter/],
  [{ applicationProperties: numbered(17) }, /more than 16 fields/],
  [{ all: ['n = 4', { properties: { subject: 'paid' } }] }, /SQL beside a property filter/],
  [{ all: [{ applicationProperties: { n: 4 } }, 'm = 1'] }, /SQL beside a property filter/],
  [
    { all: [{ applicationProperties: { n: 4 } }, { all: [{ applicationProperties: { m: 1 } }] }] },
    /two property filters/,
  ],
  [{ all: [clauses(25), clauses(25)] }, /more than 200 tokens/],
  [{ sql: "lower(s) = 'a'" }, /every function but UTC/],
  [{ any: ['n = 4', 'm = 1'] }, /kind `any`/],
  [{ not: ['n = 4'] }, /kind `not`/],
  [{ all: [false] }, /kind `false`/],
  [{ header: { priority: 7 } }, /kind `header`/],
  [{ messageAnnotations: { 'x-a': 1 } }, /kind `messageAnnotations`/],
  [{ footer: { 'x-a': 1 } }, /kind `footer`/],
  [{ jms: 'n = 4' }, /kind `jms`/],
  [{ direct: 'paid' }, /kind `direct`/],
  [{ topic: 'paid.#' }, /kind `topic`/],
  [{ headers: { n: 4 } }, /kind `headers`/],
];

/** It takes these, and delivers other messages than we match. */
export const DIFFERING = [
  ["s + t = 'ab'", /join strings/],
  ["s + 'b' LIKE 'ab%'", /join strings/],
  ["s + t + s IN ('aba')", /join strings/],
  ['n % 2 = 0', /`%` on a double/],
  ['p.group_sequence % 2.0 = 0', /`%` on a double/],
  ['(p.group_sequence / 2) % 2 = 1', /`%` on a double/],
  ['big * big > 0', /beyond 64 bits/],
  ["at = '2026-01-01'", /string as a time/],
  ["at + 'PT1S' > 0", /string as a time/],
  ["s LIKE 'a_c'", /line end/],
  ["s LIKE '%a%c'", /line end/],
  ['n <> 4', /negated comparison/],
  ["p.subject NOT IN ('x', p.to)", /negated comparison/],
  [{ all: ['n % 2 = 0 and n > 0'] }, /`%` on a double/],
  [{ applicationProperties: { m: null } }, /matches null only/],
  [{ applicationProperties: { tags: ['x'] } }, /list or a map/],
  [{ applicationProperties: { far: Infinity } }, /infinite/],
  [{ properties: { contentType: '&p:text/' } }, /holds a symbol/],
  [{ properties: { content_encoding: '&s:zip' } }, /holds a symbol/],
  [{ properties: { content_type: '&&x' } }, /holds a symbol/],
];

/** It takes these, and delivers just what we match. */
export const AGREEING = [
  'n + m = 5',
  'n + m + 1 > 5',
  '-(-n) = 4 AND n - -1 = 5',
  '[x y] = 1 AND a.f1 = 1',
  'p.group_sequence % 2 = 0 AND h.priority % 2 = 1',
  'h.priority * 2 > 10',
  'big * 1.5 > 0',
  'p.creation_time < UTC() - 5 * 60 * 1000',
  "p.subject = '2026-01-01'",
  "p.subject LIKE '2026-01-01'",
  "code = 'P1D'",
  "s LIKE 'a%c'",
  "s LIKE 'a!_%' ESCAPE '!'",
  "p.subject <> 'paid'",
  "p.subject NOT IN ('paid', 'sent') AND NOT h.priority > 4",
  { sql: 'n = 4 and a.[m] = 1' },
  { all: [clauses(24), { sql: clauses(25) }] },
  { applicationProperties: numbered(16) },
  { applicationProperties: { s: '&p:a_' } },
  { applicationProperties: { at: DAY, n: 4 } },
  { applicationProperties: { bytes: Buffer.of(1) } },
  { properties: { subject: '&p:pa', contentType: 'text/plain', groupSequence: 6, messageId: 7 } },
  { properties: { message_id: 2n ** 60n + 1n } },
  { all: [{ properties: { subject: '&s:id' } }, { all: [{ applicationProperties: { n: 4 } }] }] },
];
