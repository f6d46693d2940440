/** The playground counts as `filtc match` does. */
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../support/arbitraries.js';
import { openPlayground, soon } from '../support/playground.js';
import { filtc, scratch } from '../support/scratch.js';

test.each([
  ['"qty":2,"items":[{"qty":50}]}', ['No match', 'Bad line', 'No match']],
  ['{"qty":20}}', ['No match', 'Bad line', 'No match']],
  [']', ['No match', 'Bad line', 'No match']],
  [Buffer.from('{"qty":20,"name":"é').subarray(0, -1), ['No match', 'Bad line', 'No match']],
  ['{"qty":\u000020}', ['No match', 'Bad line', 'No match']],
  ['{"qty":20,"name":"\uFFFD"}', ['No match', 'Match', 'No match']],
])('the line %s counts once, with its sign', async (line, wanted) => {
  const { page, drop, verdicts } = await openPlayground({ filter: 'qty > 10', layout: 'flat' });
  await drop({
    'a.jsonl': Buffer.concat(
      ['{"qty":1}\n', line, '\n{"qty":3}\n'].map((part) => Buffer.from(part)),
    ),
  });
  await soon(verdicts).toEqual(wanted);
  const signs = () =>
    page.locator('.verdict-gutter .sign').evaluateAll((all) => all.map(({ title }) => title));
  expect(await signs()).toEqual(wanted);
  await page.reload();
  await soon(verdicts).toEqual(wanted);
});

const order = fc.record(
  {
    name: fc.constantFrom('é😀', 'a "}" b', '\uFFFD', '[{'),
    items: fc.constant([{ qty: 50 }, { qty: 1 }]),
    qty: fc.constantFrom(1, 20, 300, 'many', null),
  },
  { requiredKeys: [] },
);

const FORMS = [
  (all) => all.map((each) => `${JSON.stringify(each)}\n`).join(''),
  (all) => all.map((each) => JSON.stringify(each)).join('\r\n'),
  (all) => all.map((each) => JSON.stringify(each)).join('\r'),
  (all) => `\uFEFF${all.map((each) => JSON.stringify(each)).join('')}`,
  (all) => all.map((each) => JSON.stringify(each, null, 2)).join('\n'),
  (all) => JSON.stringify(all),
  (all) => JSON.stringify(all, null, 2),
];

const noise = fc.oneof(
  fc
    .constantFrom(...'{}[]",\\\n\r\0\f\uFEFF', '', '\n]\n', '\n\f\n', '\n}\n', '\nlog line\n')
    .map((text) => Buffer.from(text)),
  fc.constantFrom(0xff, 0xc3, 0x80).map((byte) => Buffer.of(byte)),
);

const damagedFile = fc
  .record({
    orders: fc.array(order, { minLength: 3, maxLength: 30, size: 'max' }),
    form: fc.constantFrom(...FORMS),
    cuts: fc.array(fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(0, 0, 1, 7, 40), noise), {
      minLength: 1,
      maxLength: 6,
    }),
    saved: fc.constantFrom('as it is', 'as it is', 'as it is', 'gzip', 'cut gzip', 'UTF-16'),
  })
  .map(({ orders, form, cuts, saved }) => {
    const bytes = cuts.reduce(
      (all, [place, length, insert]) => {
        const at = place % (all.length + 1);
        return Buffer.concat([all.subarray(0, at), insert, all.subarray(at + length)]);
      },
      Buffer.from(form(orders)),
    );
    if (saved === 'UTF-16') return Buffer.from(`\uFEFF${bytes}`, 'utf16le');
    if (saved === 'cut gzip') return gzipSync(bytes).subarray(0, -1 - (cuts[0][0] % 20));
    return saved === 'gzip' ? gzipSync(bytes) : bytes;
  });

function countsOfCommand(filter, flags, files) {
  const cwd = scratch(files);
  const run = (...more) =>
    filtc(['match', filter, ...Object.keys(files), '--count', ...flags, ...more], { cwd });
  const { stdout, stderr } = run();
  return {
    matches: Number(stdout),
    others: Number(run('--invert-match').stdout),
    failed: Number(/failed on (\d+) of/.exec(stderr)?.[1] ?? 0),
    bad: stderr.match(/^filtc: [\w-]+, line \d+: /gm)?.length ?? 0,
  };
}

test.each([
  ['flat', 'amqp'],
  ['json', 'event'],
])(
  'on damaged files in the layout %s, the counts are those of the command',
  async (layout, dialect) => {
    const filter = 'qty > 10';
    const { drop, text, counts, settled } = await openPlayground({ filter, layout, dialect });
    let [run, bad] = [0, 0];
    const agrees = async (contents) => {
      const files = Object.fromEntries(contents.map((bytes, at) => [`${++run}-${at}`, bytes]));
      await drop(files);
      const wanted = countsOfCommand(filter, ['--layout', layout, '--dialect', dialect], files);
      await soon(() => text('.notice p')).toMatch(new RegExp(Object.keys(files).join('|')));
      await settled();
      const shown = (await counts()).map((chip) => /(.*) (\d+)/.exec(chip));
      const sum = (...words) =>
        shown.reduce((all, [, word, count]) => all + (words.includes(word) ? Number(count) : 0), 0);
      expect({
        matches: sum('Match'),
        others: sum('No match', 'Unknown', 'Failed'),
        failed: sum('Failed'),
        bad: sum('Bad line'),
      }).toEqual(wanted);
      bad += wanted.bad;
    };
    const numRuns = SEEDED.numRuns / 20;
    await fc.assert(
      fc.asyncProperty(fc.array(damagedFile, { minLength: 1, maxLength: 3 }), agrees),
      { ...SEEDED, numRuns, endOnFailure: true },
    );
    expect(bad).toBeGreaterThan(numRuns);
  },
  600_000,
);
