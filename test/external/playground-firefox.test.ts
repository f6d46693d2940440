/** The playground's main path in Firefox. Playwright drives only a build of its own, so this is Puppeteer. */
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { launch } from 'puppeteer-core';
import { expect, onTestFinished, test } from 'vitest';
import { pathOf } from '../support/browser.js';
import { fragmentOf, playgroundUrl, soon } from '../support/playground.js';
import { scratch } from '../support/scratch.js';

test('a link, typing, a file, the code, the race, a review, Back and a reload', async () => {
  const browser = await launch({
    browser: 'firefox',
    executablePath: pathOf(process.env.FIREFOX ?? 'firefox-esr'),
    extraPrefsFirefox: { 'network.dns.disabled': true },
    defaultViewport: { width: 1280, height: 900 },
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on('pageerror', ({ message }) => faults.push(message));
  const texts = (selector) =>
    page.$$eval(selector, (all) => all.map(({ textContent }) => textContent));
  const press = (name) => page.locator(`::-p-xpath(//button[.="${name}"])`).click();
  const verdicts = () => texts('.row .badge');
  const view = () => texts('header [aria-selected=true]');

  const rules = 'layout: flat\nfilters: { a: n > 1, b: n > 2 }';
  await page.goto(
    (await playgroundUrl()) +
      fragmentOf({ filter: '', messages: '{"weight": 5}\n{"weight": 1}', rules }),
  );
  await soon(verdicts).toEqual(['Not tested', 'Not tested']);
  await page.type('.filter .cm-content', 'wei');
  await soon(() => texts('.cm-completionLabel')).toEqual(['weight']);
  await page.keyboard.type('g');
  await page.keyboard.press('Tab');
  await page.keyboard.type(' > 3');
  await soon(verdicts).toEqual(['Match', 'No match']);

  const lines = Buffer.from('{"weight": 1}\n{"weight": 9, "s": "\xC3\n{"weight": 9}\n', 'latin1');
  await (
    await page.$('input[type=file]')
  ).uploadFile(join(scratch({ 'a.gz': gzipSync(lines) }), 'a.gz'));
  const wanted = ['No match', 'Bad line', 'Match'];
  await soon(verdicts).toEqual(wanted);
  await press('Code');
  await soon(async () => (await texts('.code')).join()).toContain('export const filter');
  await press('Race');
  await press('Start the race');
  await soon(() => texts('.bars dt')).toEqual(['Generated code', 'Interpreter']);

  await press('Rule sets');
  await soon(() => texts('.overlaps .arc title')).toEqual(['a covers b']);
  await press('Try it');
  await soon(verdicts).toEqual(['No match']);
  await page.evaluate(() => history.back());
  await soon(view).toEqual(['Rule sets']);
  await page.reload();
  await soon(view).toEqual(['Rule sets']);
  await press('Undo');
  await press('Tester');
  await soon(verdicts).toEqual(wanted);
  expect([await texts('.filter .cm-line'), faults]).toEqual([['weight > 3'], []]);
}, 180_000);
