/** The playground's review of rule sets. */
import { expect, test } from 'vitest';
import { openPlayground, openRules, soon } from '../support/playground.js';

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
  expect(await text('.problems .link')).toBe('at line 3, column 8');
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

test('each finding leads to its lines', async () => {
  const { page, tab, press, texts } = await openPlayground();
  await tab('Rule sets');
  const links = await page
    .locator('.findings > li')
    .evaluateAll((all) => all.map((each) => each.querySelector('.place').textContent));
  expect(links).toEqual([
    'express, line 8',
    ...Array(3).fill('The set, line 4'),
    'large, line 5',
    'small, line 4',
  ]);
  await press('german, line 7');
  expect(await page.evaluate(() => String(getSelection()))).toBe(
    "german: region = 'eu-de' AND total > 50",
  );
  expect(await texts('.problems li')).toEqual([]);
});

test.each([
  ['with the spaces', "filters:\n  red: color = 'red'\n  heavy: weight > 3"],
  ['without them', "filters:\n  red: color = 'red'\nheavy: weight > 3"],
])('two rules can be typed as the placeholder shows them, %s', async (_, keys) => {
  const { editor, textIn, texts } = await openRules('');
  await editor('Rules').pressSequentially(keys);
  expect(await textIn('Rules')).toBe("filters:\n  red: color = 'red'\n  heavy: weight > 3");
  await soon(() => texts('.overlaps .arc title')).toEqual(['red overlaps heavy']);
});

test.each([
  ['filters:\n  a: x = 1\n    b: x = 2\n', /indent/],
  ["filters:\n  a: tag = 'x #1'\n", /YAML.* comment/],
])("YAML's part in the mistake of %j is told", async (rules, cause) => {
  const { texts } = await openRules(rules);
  expect((await texts('.problems li')).join()).toMatch(cause);
});

test.each([
  `filters:\n  a: "p.subjet = 'x'"\n`,
  `\uFEFFfilters:\n  a: p.subjet = 'x'\n`,
  `a = 1\np.subjet = 'x'\n`,
])('a misspelt name in %j is corrected with one click', async (rules) => {
  const { press, textIn } = await openRules(rules, { ruleLayout: 'rhea' });
  const before = await textIn('Rules');
  await press('Write subject');
  expect(await textIn('Rules')).toBe(before.replace('subjet', 'subject'));
});

test('bare filters are reviewed, in the dialect of the menu', async () => {
  const { texts, text, select } = await openRules("n BETWEEN 1 AND 9\n\ntag = 'x #1' AND n = 5\n");
  expect(await text('.problems button >> nth=0')).toContain('at line 1');
  await select('Dialect', 'JMS selector');
  await soon(() => texts('.overlaps .arc title')).toEqual(['line 1 covers line 3']);
});

test('the picture tells long names apart, and no arc crosses a word', async () => {
  const name = (middle) => `orders_of_the_whole_shop_${middle}_subscription_with_the_default_rule`;
  const filters = {
    [name('a')]: 'n > 1',
    all: 'TRUE',
    never: 'n = 1 AND n = 2',
    [name('b')]: 'n > 2',
  };
  const { page, texts } = await openRules(JSON.stringify({ filters }));
  expect(await texts('.overlaps .name')).toEqual(Object.keys(filters));
  const boxes = (selector) =>
    page
      .locator(selector)
      .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
  const [words, arcs, [frame]] = await Promise.all(
    ['.overlaps text', '.overlaps > svg .arc', '.overlaps > svg'].map(boxes),
  );
  expect([words.length, arcs.length > 0]).toEqual([6, true]);
  expect(Math.max(...words.map(({ right }) => right))).toBeLessThan(
    Math.min(...arcs.map(({ left }) => left)),
  );
  expect(Math.min(...words.map(({ left }) => left))).toBeGreaterThanOrEqual(frame.left);
});

test('bare patterns are still reviewed after "Try it"', async () => {
  const { page, select, press, texts, verdicts } = await openRules(
    '{"source": ["a"]}\n{"source": ["a", "b"]}',
  );
  await select('Dialect', 'EventBridge pattern');
  await page.getByRole('button', { name: 'Try it' }).last().click();
  await soon(verdicts).toEqual(['Match']);
  await press('JMS');
  await page.goBack();
  await soon(() => texts('.overlaps .arc title')).toEqual(['line 2 covers line 1']);
});
