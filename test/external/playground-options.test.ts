/** One dialect, one layout and one set of options hold for all that the playground shows. */
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import rhea from 'rhea';
import { expect, test } from 'vitest';
import { jsonLines, openPlayground, soon } from '../support/playground.js';
import { scratch } from '../support/scratch.js';

test('encoded messages bring the layout wire, for results, warnings and code', async () => {
  const bytes = Buffer.from(
    rhea.message.encode({ durable: true, priority: 4, application_properties: { n: 1 } }),
  );
  const { paste, menu, verdicts, texts, text, tab, press, clipboard } = await openPlayground({
    filter: 'n = 1 AND h.priority = 4',
    layout: 'rhea',
  });
  await paste('Messages', bytes.toString('base64'));
  await soon(verdicts).toEqual(['Match']);
  expect([await menu('Layout'), await texts('.problems li')]).toEqual(['wire', []]);
  await tab('Code');
  expect(await text('.takes')).toContain('test takes the bytes of an encoded AMQP message');
  await press('Copy as a module');
  const { filter } = await import(
    pathToFileURL(join(scratch({ 'f.mjs': await clipboard() }), 'f.mjs')).href
  );
  expect(filter.evaluate(bytes)).toBe(true);
});

test('under another layout, encoded messages are not read behind its back', async () => {
  const messages = Buffer.from(rhea.message.encode({ application_properties: { n: 1 } })).toString(
    'hex',
  );
  const { select, press, verdicts } = await openPlayground({
    filter: 'n = 1',
    layout: 'wire',
    messages,
  });
  await select('Layout', 'rhea');
  expect(await verdicts()).toEqual(['Bad line']);
  await press('Use the layout wire');
  expect(await verdicts()).toEqual(['Match']);
});

test.each(['JSON event', 'EventBridge pattern', 'SNS policy', 'Lambda filter'])(
  'after the dialect %s, the layout comes back',
  async (dialect) => {
    const { select, menu, verdicts } = await openPlayground();
    const before = await verdicts();
    await select('Dialect', dialect);
    await select('Dialect', 'AMQP 1.0');
    expect([await menu('Layout'), await verdicts()]).toEqual(['rhea', before]);
  },
);

test('a layout under Other options shows in the menu, and a bad one is told in words', async () => {
  const { page, menu, fill, text, verdicts } = await openPlayground({
    filter: 'n = 1',
    messages: '{"headers": {"n": 1}}',
    more: '{"layout": "kafka"}',
  });
  expect(await menu('Layout')).toBe('kafka, from Other options');
  expect(await page.getByRole('combobox', { name: 'Layout' }).isDisabled()).toBe(true);
  await page.getByText('Parameters and schema').click();
  await fill('Other options', '{"layout": null}');
  expect(await text('#more-problem')).toContain('must be a string or a plain object, not null.');
  expect([await menu('Layout'), await verdicts()]).toEqual(['flat', ['Not tested']]);
});

test.each([
  ['2.0', 'Match'],
  ['2', 'No match'],
])('the parameter %s divides as its literal does', async (two, verdict) => {
  const { verdicts } = await openPlayground({
    filter: 'n / @two = 2.5',
    dialect: 'azure',
    params: `{"two": ${two}}`,
    messages: '{"n": 5}',
  });
  expect(await verdicts()).toEqual([verdict]);
});

test('Folded shows a pattern as it was written', async () => {
  const filter = '{"detail": {"gone": [{"exists": false}], "n": [1]}}';
  const { text } = await openPlayground({
    filter,
    dialect: 'pattern',
    layout: 'json',
    tab: 'folded',
  });
  expect(await text('.folded')).toBe('detail.gone: [{"exists":false}] AND detail.n: [1]');
});

test.each([
  [{ filter: 'n = @least' }, 'under Parameters', /params/],
  [{ filter: 'n BETWEEN 1 AND 2' }, 'JMS selector', /jms/],
  [{ filter: '{"n": [{"prefx": "a"}]}', dialect: 'pattern' }, 'prefix', /eventBridge/],
])('the message for %j names what the page shows', async (state, wanted, unwanted) => {
  const { page, text } = await openPlayground(state);
  expect(await text('.problems li')).toContain(wanted);
  expect(await text('.problems li')).not.toMatch(unwanted);
  await page.locator('.cm-lintRange').first().hover();
  expect(await text('.cm-diagnostic')).toContain(wanted);
  expect(await text('.cm-diagnostic')).not.toContain('`');
});

test('a policy on the body reads the message of SNS', async () => {
  const messages = jsonLines({ Message: '{"total": 240}' }, { Message: 'hello' });
  const { select, verdicts } = await openPlayground({
    filter: '{"total": [{"numeric": [">", 100]}]}',
    messages,
  });
  await select('Dialect', 'SNS policy on the body');
  expect(await verdicts()).toEqual(['Match', 'No match']);
});

const PACK = '{"body": {"kind": ["pack"]}}';

test.each([PACK, { Pattern: PACK }, { FilterCriteria: { Filters: [{ Pattern: PACK }] } }])(
  'a Lambda filter can be pasted as %j',
  async (given) => {
    const messages = jsonLines(
      ...['pack', 'ship'].map((kind) => ({
        eventSource: 'aws:sqs',
        body: JSON.stringify({ kind }),
      })),
    );
    const { verdicts } = await openPlayground({
      filter: JSON.stringify(given),
      dialect: 'criteria',
      layout: 'lambda',
      messages,
    });
    expect(await verdicts()).toEqual(['Match', 'No match']);
  },
);

test('YAML in the place of a pattern is sent to Rule sets', async () => {
  const { text } = await openPlayground({
    filter: 'FilterPolicy:\n  store: [a]',
    dialect: 'policy',
  });
  expect(await text('.problems li')).toContain('into Rule sets');
});
