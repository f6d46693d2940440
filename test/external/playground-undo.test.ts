/** The playground never loses work: Undo, Redo, and the browser's Back. */
import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { openPlayground, openRules, soon } from '../support/playground.js';

const MINE = {
  filter: 'n > @least',
  params: '{"least": 1}',
  schema: '{"n": "number"}',
  messages: '{"n": 2}',
};

async function expectMine({ page, textIn }) {
  await soon(() => textIn('Filter')).toBe(MINE.filter);
  expect([await page.inputValue('#params'), await page.inputValue('#schema')]).toEqual([
    MINE.params,
    MINE.schema,
  ]);
}

test('Undo outlasts a dismissed notice, a wrong file and a reload', async () => {
  const playground = await openPlayground(MINE);
  const { page, press, drop, text, settled } = playground;
  await press('JMS');
  await press('Dismiss');
  await drop({ 'a.gz': Buffer.of(0x1f, 0x8b, 0) });
  expect(await text('[role=alert]')).toContain('a.gz');
  await page.reload();
  await settled();
  await press('Undo');
  await expectMine(playground);
});

test('what was typed before an Undo outlasts the next example', async () => {
  const { press, paste, textIn } = await openPlayground(MINE);
  await press('JMS');
  await paste('Filter', 'typed = 1');
  await press('Undo');
  await press('NULL trap');
  const seen = [];
  for (const button of ['Undo', 'Undo']) {
    await press(button);
    seen.push(await textIn('Filter'));
  }
  expect(seen).toEqual([MINE.filter, 'typed = 1']);
});

test('any number of examples is one step', async () => {
  const playground = await openRules('filters: { a: n > 1, b: n > 2 }', MINE);
  const { page, press, tab } = playground;
  for (let round = 0; round < 12; round++) {
    await page
      .getByRole('button', { name: 'Try it' })
      .nth(round % 3)
      .click();
    if (round % 2) await press('JMS');
    await tab('Rule sets');
  }
  await press('Undo');
  await tab('Tester');
  await expectMine(playground);
});

test('Back and Forward go through the views, and the work stays', async () => {
  const playground = await openRules('filters: { a: n > 1, b: n > 2 }', MINE);
  const { page, press, tab, text, textIn, settled } = playground;
  const view = () => text('header [aria-selected=true]');
  await press('Try it');
  const tried = await textIn('Filter');
  await page.goBack();
  await soon(view).toBe('Rule sets');
  await page.goForward();
  await soon(view).toBe('Tester');
  await page.goBack();
  await page.goBack();
  expect(page.url()).toBe('about:blank');
  await page.goForward();
  await settled();
  expect([await view(), await textIn('Rules')]).toEqual([
    'Rule sets',
    'filters: { a: n > 1, b: n > 2 }',
  ]);
  await page.goForward();
  await soon(() => textIn('Filter')).toBe(tried);
  await press('Undo');
  await tab('Tester');
  await expectMine(playground);
});

test('a damaged link is told once', async () => {
  const { page, texts, settled } = await openPlayground('#v1.broken');
  expect(await texts('[role=alert]')).toHaveLength(1);
  await page.reload();
  await settled();
  expect([new URL(page.url()).hash, await texts('[role=alert]')]).toEqual(['', []]);
});

test('rules that are too large to keep are said to be gone, and no older ones come back', async () => {
  const { page, paste, text, textIn, tab } = await openRules('older = 1', MINE);
  await page.reload();
  await paste(
    'Rules',
    Array.from({ length: 2000 }, () => `# ${randomBytes(3000).toString('base64')}`).join('\n'),
  );
  page.once('dialog', (dialog) => dialog.accept());
  await page.reload();
  expect(await text('.notice p')).toContain('The rules were too large to keep.');
  expect(await textIn('Rules')).not.toContain('older');
  await tab('Tester');
  expect(await textIn('Filter')).toBe(MINE.filter);
});

test("at a phone's width, a notice covers no control", async () => {
  const { page, press } = await openPlayground(MINE, { viewport: { width: 360, height: 500 } });
  await press('JMS');
  await page.locator('.notice').waitFor();
  await page.getByRole('tab', { name: 'Why' }).focus();
  for (let stop = 0; stop < 16; stop++) {
    await page.keyboard.press('Shift+Tab');
    const [focused, notice] = [
      await page.locator(':focus').boundingBox(),
      await page.locator('.notice').boundingBox(),
    ];
    expect(focused.y).toBeGreaterThanOrEqual(notice.y + notice.height);
  }
});

test('a step with messages too long to keep still has the rest after a reload', async () => {
  const playground = await openPlayground({ ...MINE, messages: '{"n": 2}\n'.repeat(120_000) });
  const { page, press, text } = playground;
  await press('JMS');
  page.once('dialog', (dialog) => dialog.accept());
  await page.reload();
  expect(await text('.notice p')).toContain(
    'The longest texts behind Undo were too large to keep.',
  );
  await press('Undo');
  await expectMine(playground);
});
