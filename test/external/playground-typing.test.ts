/** The playground under a fast typist's hands. */
import rhea from 'rhea';
import { describe, expect, test } from 'vitest';
import { jsonLines, openPlayground, soon } from '../support/playground.js';

const MESSAGES = jsonLines({ color: 'red', colony: 1, weight: 5 });
const labels = ({ texts }) => texts('.cm-completionLabel');

test('a completion keeps the word after the cursor', async () => {
  const playground = await openPlayground({
    filter: 'weight > 3',
    messages: '{"color": "red", "weight": 5}',
  });
  await playground.editor('Filter').press('Home');
  await playground.page.keyboard.type('col');
  await soon(() => labels(playground)).toEqual(['color']);
  await playground.page.keyboard.type("\n= 'red' AND ");
  await soon(() => playground.textIn('Filter')).toBe("color= 'red' AND weight > 3");
});

test.each(['Tab', 'Enter'])(
  '%s straight after a letter takes what the list is about to have',
  async (key) => {
    const playground = await openPlayground({ filter: '', messages: MESSAGES });
    const { page, editor, textIn } = playground;
    for (const [letters, taken] of [
      ['on', 'colony'],
      ['o', 'color'],
    ]) {
      await editor('Filter').fill('');
      await page.keyboard.type('col');
      await soon(() => labels(playground)).toHaveLength(2);
      await page.keyboard.type(letters);
      await page.keyboard.press(key);
      await page.keyboard.type(' IS NULL');
      await soon(() => textIn('Filter')).toBe(`${taken} IS NULL`);
      expect(await editor('Filter').evaluate((each) => each === document.activeElement)).toBe(true);
      await soon(() => labels(playground)).toEqual([]);
    }
  },
);

test('Enter straight after a whole word breaks the line', async () => {
  const playground = await openPlayground({ filter: '', messages: MESSAGES });
  await playground.editor('Filter').pressSequentially('weigh');
  await soon(() => labels(playground)).toEqual(['weight']);
  await playground.page.keyboard.type('t\n> 3');
  await soon(() => playground.textIn('Filter')).toBe('weight\n> 3');
});

describe('what is offered', () => {
  const encoded = Buffer.from(
    rhea.message.encode({ application_properties: { tenant: 'a' } }),
  ).toString('base64');
  const event = {
    dialect: 'event',
    layout: 'json',
    messages: '{"detail-type": "a", "detail": {"size": 1}}',
  };

  test.each([
    ['p.subjet', { layout: 'rhea' }, 'subject'],
    ['p.', { layout: 'rhea' }, 'subject'],
    ['detail-t', event, '[detail-type]'],
    [
      'level = 3',
      { schema: '{"type": "object", "properties": {"level": {"enum": [10, 30]}}}' },
      '30',
    ],
    ['{"detail": {"si', { ...event, dialect: 'pattern' }, '"size"'],
    ['{"source": [{"pre', { ...event, dialect: 'pattern' }, '"prefix"'],
    ['ten', { layout: 'confluent', messages: '{"headers": [{"tenant": "a"}]}' }, 'tenant'],
    ['ten', { layout: 'headers', messages: '{"headers": {"tenant": "a"}}' }, 'tenant'],
    ['ten', { layout: 'nats', messages: '{"subject": "s", "headers": {"tenant": "a"}}' }, 'tenant'],
    [
      'ten',
      {
        layout: 'sns',
        messages: '{"MessageAttributes": {"tenant": {"Type": "String", "Value": "a"}}}',
      },
      'tenant',
    ],
    ['ten', { layout: 'wire', messages: encoded }, 'tenant'],
    [
      'body.to',
      { dialect: 'event', layout: 'kafka', messages: '{"value": "{\\"total\\": 1}"}' },
      'total',
    ],
  ])('after %s, with %j', async (keys, state, wanted) => {
    const playground = await openPlayground({ filter: '', ...state });
    await playground.editor('Filter').pressSequentially(keys);
    await soon(() => labels(playground)).toContain(wanted);
  });
});

test("a hint's correction is one click, in the list and in the tooltip", async () => {
  const { page, press, textIn, texts } = await openPlayground({
    filter: "p.subjet = 'x' AND a == 1",
    layout: 'rhea',
  });
  await press('Write subject');
  await page.locator('.cm-lintRange').hover();
  await page.locator('.cm-diagnosticAction').click();
  expect(await textIn('Filter')).toBe("p.subject = 'x' AND a = 1");
  await soon(() => texts('.problems li')).toEqual([]);
});

test('Why follows the message that is being typed, and a new file opens at its first', async () => {
  const many = jsonLines(...Array.from({ length: 200 }, (_, n) => ({ n })));
  const { page, editor, text, drop } = await openPlayground({ filter: 'n > 2', messages: many });
  await editor('Messages').press('ControlOrMeta+End');
  await page.keyboard.type('\n{"n": -7}');
  await soon(() => text('.sentence')).toBe(
    'Line 201. It does not match, because n is the number -7.',
  );
  await drop({ 'b.jsonl': `${many}\n${many}` });
  await soon(() => text('.pager span')).toBe('1 to 50 of 400');
  expect(await text('.sentence')).toContain('Line 1.');
  expect(await page.locator('.messages .cm-scroller').evaluate(({ scrollTop }) => scrollTop)).toBe(
    0,
  );
});

test('Tab also waits for a list that is still to open', async () => {
  const { page, editor, textIn } = await openPlayground({ filter: '', messages: MESSAGES });
  await editor('Filter').pressSequentially('wei');
  await page.keyboard.press('Tab');
  await page.keyboard.type(' > 3');
  await soon(() => textIn('Filter')).toBe('weight > 3');
});

test.each([
  ['pattern', '{"source": "shop"}', '{"source": ["shop"]}'],
  ['policy', '{"store": [{"prefx": "x"}]}', '{"store": [{"prefix": "x"}]}'],
  [
    'criteria',
    '{"Pattern": "{\\"body\\": [{\\"prefx\\": \\"x\\"}]}"}',
    '{"Pattern": "{\\"body\\": [{\\"prefix\\": \\"x\\"}]}"}',
  ],
])('in the dialect %s, %s is corrected with one click', async (dialect, filter, corrected) => {
  const { page, textIn } = await openPlayground({ filter, dialect });
  await page.locator('.problems .edit').click();
  expect(await textIn('Filter')).toBe(corrected);
});
