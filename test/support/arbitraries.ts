import fc from 'fast-check';
import { compile, FilterError } from 'filtc';

export const SEEDED = {
  seed: Number(process.env.SEED ?? 2026),
  numRuns: Number(process.env.RUNS ?? 600),
};

export const NAMES = ['a1', 'b1', 'c1'];
const TEXTS = [
  '',
  'a',
  'ab',
  'abc',
  'b',
  'a%',
  'é',
  '😀',
  'a😀b',
  'ｚ',
  '2026-01-01',
  '2026-01-01T00:00:00Z',
  'PT1S',
  "it's",
];
const NEW_YEAR = Date.UTC(2026, 0, 1);

/** Values that AMQP can carry, with the edges of each kind. */
export const value = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(0, 1, 2, 3, -1, 7, 0.5, 1.5, -2.5) },
  { weight: 3, arbitrary: fc.constantFrom(...TEXTS) },
  { weight: 1, arbitrary: fc.constantFrom(true, false, null) },
  {
    weight: 1,
    arbitrary: fc.constantFrom(NaN, Infinity, -0, 1e300, 2 ** 53 - 1, 2 ** 53, 4e9, NEW_YEAR),
  },
  {
    weight: 1,
    arbitrary: fc.constantFrom(1n, 7n, 2n ** 53n, 2n ** 53n + 1n, 2n ** 63n - 1n, -(2n ** 63n)),
  },
  {
    weight: 1,
    arbitrary: fc.constantFrom(
      new Date(NEW_YEAR),
      new Date(1),
      Buffer.from([1]),
      Buffer.from('a'),
      [1, 'a'],
      { k: 1 },
    ),
  },
);

export const message = fc.record(
  {
    priority: fc.constantFrom(0, 4, 200),
    subject: fc.constantFrom(...TEXTS),
    creation_time: fc.constantFrom(new Date(NEW_YEAR), new Date(5)),
    application_properties: fc.record(Object.fromEntries(NAMES.map((name) => [name, value])), {
      requiredKeys: [],
      noNullPrototype: true,
    }),
  },
  { requiredKeys: ['application_properties'], noNullPrototype: true },
);

const spelled = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((texts) => texts.join(''));
const listOf = (item, separator) =>
  fc.array(item, { minLength: 2, maxLength: 6 }).map((items) => items.join(separator));
const quoted = (text) => `'${text.replaceAll("'", "''")}'`;

/** Filter texts that are mostly well-typed. A few are definition errors, which callers skip. */
export function filterText(dialect) {
  const isAmqp = dialect === 'amqp';
  const only = (wanted, ...arbitraries) => (wanted ? arbitraries : []);
  const name = fc.constantFrom(...NAMES);
  const not = fc.constantFrom('', 'NOT ');
  const equality = fc.constantFrom(' = ', ' <> ');
  const comparator = fc.constantFrom(' = ', ' <> ', ' < ', ' <= ', ' > ', ' >= ');
  const textLiteral = fc.constantFrom(...TEXTS.map(quoted));
  const pattern = fc
    .string({ unit: fc.constantFrom('a', 'b', '%', '%', '_', '😀'), maxLength: 4 })
    .map(quoted);
  const numberLiteral = fc.constantFrom(
    '0',
    '1',
    '2',
    '3',
    '7',
    '-1',
    '0.5',
    '2.0',
    '1.0E300',
    '9007199254740992',
    '9007199254740993',
    '9223372036854775807',
    String(NEW_YEAR),
    ...only(isAmqp, 'NAN', 'INF'),
  );
  const small = { maxDepth: 3, depthSize: 'small' };
  const { condition } = fc.letrec((tie) => ({
    number: fc.oneof(
      small,
      name,
      numberLiteral,
      fc.constant(isAmqp ? 'h.priority' : 'JMSPriority'),
      spelled(
        '(',
        tie('number'),
        fc.constantFrom(' + ', ' - ', ' * ', ' / ', ' % '),
        tie('number'),
        ')',
      ),
      spelled('-', tie('number')),
      ...only(isAmqp, fc.constantFrom('a1[0]', 'a1.k', 'a1[b1]')),
    ),
    text: fc.oneof(
      small,
      name,
      textLiteral,
      fc.constant(isAmqp ? 'p.subject' : 'JMSType'),
      spelled('(', tie('text'), ' + ', tie('text'), ')'),
      ...only(
        isAmqp,
        spelled('UPPER(', tie('text'), ')'),
        spelled('LEFT(', tie('text'), ', ', name, ')'),
      ),
    ),
    time: fc.oneof(
      name,
      fc.constantFrom(
        'p.creation_time',
        "DATE('2026-01-01')",
        "p.creation_time + 'PT1S'",
        'a1 - 1',
        'DATE(a1)',
      ),
    ),
    clause: fc.oneof(
      spelled(name, comparator, numberLiteral),
      spelled(name, isAmqp ? comparator : equality, textLiteral),
      spelled(tie('number'), comparator, tie('number')),
      spelled(tie('text'), equality, tie('text')),
      spelled(tie('text'), ' ', not, 'LIKE ', pattern),
      spelled(tie('text'), ' ', not, 'IN (', listOf(textLiteral, ', '), ')'),
      spelled(fc.oneof(name, tie('number')), ' IS ', not, 'NULL'),
      spelled(name, equality, fc.constantFrom('TRUE', 'FALSE')),
      fc.constantFrom(...NAMES, 'TRUE', 'FALSE', 'NULL'),
      ...only(
        !isAmqp,
        spelled(tie('number'), ' ', not, 'BETWEEN ', tie('number'), ' AND ', tie('number')),
      ),
      ...only(
        isAmqp,
        spelled(
          tie('number'),
          ' ',
          not,
          'IN (',
          listOf(fc.oneof(numberLiteral, tie('number')), ', '),
          ')',
        ),
        spelled(
          name,
          ' ',
          not,
          'IN (',
          listOf(
            fc.oneof(numberLiteral, textLiteral, fc.constantFrom('NULL', 'TRUE', '0x01', '0x61')),
            ', ',
          ),
          ')',
        ),
        spelled(tie('time'), comparator, tie('time')),
        spelled(name, ' LIKE ', name, fc.constantFrom('', " ESCAPE 'a'")),
        spelled('EXISTS(', name, ')'),
      ),
    ),
    condition: fc.oneof(
      small,
      tie('clause'),
      spelled('(', listOf(tie('condition'), ' AND '), ')'),
      spelled('(', listOf(tie('condition'), ' OR '), ')'),
      spelled('NOT ', tie('condition')),
      spelled('(', tie('condition'), ')', fc.constantFrom(' IS NULL', ' = a1', ' <> FALSE')),
    ),
  }));
  return condition;
}

export function validFilter(dialect) {
  return filterText(dialect).filter((text) => {
    try {
      return compile(text, { dialect }) !== undefined;
    } catch (error) {
      if (error instanceof FilterError) return false;
      throw error;
    }
  });
}
