/** The playground as a page: its weight, its hosting, and who can use it. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import axe from 'axe-core';
import { preview } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { openPlayground, playgroundAt, soon } from '../support/playground.js';
import { ROOT } from '../support/scratch.js';

const SITE = join(ROOT, 'dist/playground');

test('the first load is at most 400 KB gzipped', async () => {
  const { page, requests } = await openPlayground();
  await page.waitForLoadState('networkidle');
  const paths = requests.map((url) => new URL(url).pathname.replace(/\/$/, '/index.html'));
  expect(paths).toContainEqual(expect.stringContaining('compiler-'));
  const sizes = paths.map((path) => gzipSync(readFileSync(join(SITE, path))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(400_000);
});

async function hosted(headers) {
  const server = await preview({
    configFile: false,
    logLevel: 'silent',
    base: '/tools/filters/',
    build: { outDir: SITE },
    preview: { host: '127.0.0.1', port: 0, headers },
  });
  onTestFinished(() => server.close());
  return playgroundAt(server.resolvedUrls.local[0]);
}

test('another server can host it, under any path', async () => {
  const { verdicts, tab, texts } = await hosted({});
  expect(await verdicts()).toHaveLength(5);
  await tab('Rule sets');
  expect(await texts('.findings .badge')).toContain('Overlap');
});

test('under the policy in the manual, it interprets', async () => {
  const { verdicts, tab, press, text } = await hosted({
    'content-security-policy':
      "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:",
  });
  expect(await verdicts()).toEqual(['Match', 'No match', 'Unknown', 'Failed', 'No match']);
  await tab('Race');
  await press('Start the race');
  expect(await text('.heat [role=alert]')).toContain('forbids generated code');
});

test.each([
  ['light', 1280],
  ['dark', 1280],
  ['light', 360],
  ['dark', 360],
])('in %s at %i pixels, every view fits and passes axe', async (colorScheme, width) => {
  const { page, tab, press, paste, choose, editor } = await openPlayground('', {
    colorScheme,
    viewport: { width, height: 800 },
  });
  await page.evaluate(axe.source);
  const inspect = async (selector) => {
    await page.locator(selector).first().waitFor();
    const { violations } = await page.evaluate(() => window.axe.run());
    const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
    expect(
      serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      selector,
    ).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), selector).toBe(width);
  };
  const [red] = await page.evaluate(() =>
    getComputedStyle(document.body).backgroundColor.match(/\d+/),
  );
  expect(red < 128).toBe(colorScheme === 'dark');
  await choose(2);
  await inspect('.steps');
  for (const [name, selector] of [
    ['Folded', '.folded'],
    ['Code', '.code'],
    ['Other brokers', '.broker'],
  ]) {
    await tab(name);
    await inspect(selector);
  }
  await tab('Race');
  await press('Start the race');
  await inspect('.bars');
  await press('Share');
  await inspect('dialog');
  await press('Close');
  await page.getByText('Parameters and schema').click();
  await editor('Schema').fill('{');
  await paste('Messages', '{"a": 1}\nhello');
  await paste('Filter', 'a == 1 AND retry-count > 1 AND ');
  await page.keyboard.press('Control+Space');
  await inspect('.cm-completionLabel');
  await page.keyboard.press('Escape');
  await tab('Rule sets');
  await inspect('.overlaps');
  await press('Try it');
  await inspect('.notice');
  await tab('Rule sets');
  await press('Ordered set');
  await page.getByText('Values for a template').click();
  for (const [name, selector] of [
    ['Messages', '.rule-counts'],
    ['Code', '.code'],
    ['Compare', '.example'],
  ]) {
    await tab(name);
    await inspect(selector);
  }
  await paste('Rules', 'a == 1\nb = 2');
  await inspect('.bare');
});

test('the keyboard alone reaches everything, and no editor traps it', async () => {
  const { page, text, verdicts, clipboard } = await openPlayground();
  const { keyboard } = page;
  const reach = async (role, name, key = 'Tab') => {
    const target = page
      .getByRole(role, { name, exact: role !== 'radio' })
      .and(page.locator(':focus'));
    for (let presses = 0; presses < 40 && (await target.count()) === 0; presses++)
      await keyboard.press(key);
    expect(await target.count(), name).toBe(1);
  };
  await reach('button', 'NULL trap');
  await keyboard.press('Enter');
  await reach('textbox', 'Filter');
  await keyboard.press('End');
  await keyboard.insertText(' OR region IS NULL');
  await soon(verdicts).toEqual(['Match', 'Match', 'Match', 'No match']);
  await reach('textbox', 'Messages');
  await reach('radio', 'Line 1');
  await keyboard.press('ArrowDown');
  await soon(() => text('.sentence')).toContain('Line 2.');
  await reach('tab', 'Why');
  await reach('tab', 'Race', 'ArrowRight');
  await reach('button', 'Start the race');
  await reach('button', 'Share', 'Shift+Tab');
  await keyboard.press('Enter');
  await reach('button', 'Copy the link');
  await keyboard.press('Enter');
  await soon(clipboard).toContain('#v1.');
  await keyboard.press('Escape');
  await reach('tab', 'Tester', 'Shift+Tab');
  await reach('tab', 'Rule sets', 'ArrowRight');
  await page.locator('.example').first().waitFor();
  await reach('button', 'Try it');
  await keyboard.press('Enter');
  await soon(verdicts).toEqual(['No match']);
});
