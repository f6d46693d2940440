/** The playground's review of rule sets. */
import { expect, test } from 'vitest';
import { openPlayground, soon } from '../support/playground.js';

const openRules = (rules) => openPlayground({ filter: '', view: 'rules', rules });

test('the example is reviewed, with a picture of what overlaps', async () => {
  const { page, tab, texts } = await openPlayground();
  await tab('Rule sets');
  expect(await texts('.findings .badge')).toEqual([
    'Never matches',
    'Gap',
    'Gap',
    'Gap',
    'Covered',
    'Overlap',
  ]);
  expect(await texts('.overlaps .arc title')).toEqual([
    'large covers largeInEurope',
    'small overlaps german',
    'large overlaps german',
    'largeInEurope overlaps german',
  ]);
  expect(await page.getByRole('img', { name: /small overlaps german/ }).isVisible()).toBe(true);
});

test('each example goes to the tester with one click, and bears its finding out', async () => {
  const { page, tab, verdicts, textIn } = await openPlayground();
  const wanted = ['No match', 'Unknown', 'Failed', 'Match', 'Match', 'Match', 'Match'];
  for (const [at, verdict] of wanted.entries()) {
    await tab('Rule sets');
    const example = page.locator('.example').nth(at);
    const message = await example.locator('code').textContent();
    await example.getByRole('button', { name: 'Try it' }).click();
    await soon(verdicts).toEqual([verdict]);
    expect(await textIn('Messages')).toBe(message);
  }
});

test("an example takes the file's dialect and parameters with it", async () => {
  const { press, verdicts, page } = await openRules(
    'dialect: jms\nparams: { top: 9 }\nfilters:\n  a: n BETWEEN 1 AND @top\n  b: n > 5 OR n IS NULL\n',
  );
  await page.getByRole('button', { name: 'Try it' }).last().click();
  await soon(verdicts).toEqual(['Match']);
  await press('Undo');
  expect(await page.getByRole('heading', { name: 'Review' }).isVisible()).toBe(true);
});

test('a mistake in a rule is underlined where it stands', async () => {
  const { page, texts, text } = await openRules("filters:\n  a: x = 1\n  b: p.subjet = 'x'\n");
  expect((await texts('.rules .cm-lintRange')).join('')).toBe('subjet');
  expect(await text('.problems button')).toBe('at line 3, column 8');
  const { y, height } = await page.locator('.problems').boundingBox();
  expect(y + height).toBeLessThan(page.viewportSize().height / 2);
});

test('no rules are no mistake', async () => {
  const { texts } = await openRules('\n');
  expect(await texts('.problems li')).toEqual([]);
});

test('a review that cannot be loaded says so', async () => {
  const { page, tab, text } = await openPlayground();
  await page
    .context()
    .route(/rule-operations/, (route) =>
      route.fulfill({ contentType: 'text/javascript', body: 'export {' }),
    );
  await tab('Rule sets');
  expect(await text('.trouble >> nth=0')).toContain('This part of the page did not load.');
});

test("the emulator's file can be dropped", async () => {
  const subscription = (Name, SqlExpression) => ({
    Name,
    Rules: [{ Name: 'r', Properties: { FilterType: 'Sql', SqlFilter: { SqlExpression } } }],
  });
  const Subscriptions = [subscription('big', 'total > 100'), subscription('huge', 'total > 900')];
  const config = { UserConfig: { Namespaces: [{ Topics: [{ Name: 'orders', Subscriptions }] }] } };
  const { drop, texts } = await openRules('');
  await drop({ 'Config.json': JSON.stringify(config, null, 2) });
  await soon(() => texts('.overlaps .arc title')).toEqual(['orders_big_r covers orders_huge_r']);
});

test('a hard review holds up neither the tester nor the next review', async () => {
  const rules = Array.from(
    { length: 3000 },
    (_, at) => `  r${at}: s LIKE '%a${at}%b%' AND n * ${at + 2} > m * m + ${at}`,
  );
  const { page, editor, tab, paste, verdicts, texts, textIn } = await openPlayground();
  await tab('Rule sets');
  await page.evaluate(
    (text) => navigator.clipboard.writeText(text),
    `filters:\n${rules.join('\n')}`,
  );
  await editor('Rules').press('ControlOrMeta+a');
  await page.keyboard.press('ControlOrMeta+v');
  await page.getByRole('progressbar', { name: 'Reviewing' }).waitFor({ timeout: 60_000 });
  await page.keyboard.type(' # typed');
  expect(await textIn('Rules')).toContain('# typed');
  await tab('Tester');
  await paste('Filter', 'TRUE');
  expect(await verdicts()).toEqual(Array(5).fill('Match'));
  await page.getByRole('tab', { name: 'Rule sets' }).click();
  await paste('Rules', 'filters: { all: a IS NULL OR a IS NOT NULL }');
  expect(await texts('.findings .badge')).toEqual(['Always matches']);
});
