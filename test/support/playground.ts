import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { expect } from 'vitest';
import { visit } from './browser.js';
import { startPlayground } from './server.js';

let starting;
export const playgroundUrl = async () => (await (starting ??= startPlayground())).url;

/** Written from the manual's account of the format. */
export const fragmentOf = (state) =>
  `#v1.${deflateSync(JSON.stringify(state)).toString('base64url')}`;

export const jsonLines = (...messages) => messages.map((each) => JSON.stringify(each)).join('\n');

export const soon = (read) => expect.poll(read, { timeout: 30_000 });

export const openRules = (rules, more) =>
  openPlayground({ filter: '', view: 'rules', rules, ...more });

/** `start` is a state, or a link's fragment. */
export async function openPlayground(start = '', settings = {}) {
  const fragment = typeof start === 'string' ? start : fragmentOf(start);
  return playgroundAt((await playgroundUrl()) + fragment, settings);
}

export async function playgroundAt(url, settings = {}) {
  const { page, requests, faults } = await visit(url, settings);
  const texts = (selector) => page.locator(selector).allTextContents();
  const editor = (name) => page.getByRole('textbox', { name, exact: true });
  const settled = () =>
    page.waitForFunction(
      () => document.querySelector('.panel') && !document.querySelector('[aria-busy=true]'),
    );
  const andSettle =
    (act) =>
    async (...args) => {
      await act(...args);
      await page.evaluate(() => new Promise(requestAnimationFrame));
      await settled();
    };
  await settled();
  return {
    page,
    requests,
    faults,
    texts,
    editor,
    settled,
    text: (selector) => page.locator(selector).textContent(),
    textIn: async (name) => (await editor(name).locator('.cm-line').allTextContents()).join('\n'),
    menu: (name) => page.getByRole('combobox', { name }).locator(':checked').textContent(),
    verdicts: () => texts('.row .badge'),
    counts: () => texts('.counts .badge'),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
    press: andSettle((name) => page.getByRole('button', { name, exact: true }).first().click()),
    tab: andSettle((name) => page.getByRole('tab', { name }).click()),
    select: andSettle((name, label) =>
      page.getByRole('combobox', { name }).selectOption({ label }),
    ),
    choose: andSettle((index) => page.locator('.row').nth(index).click()),
    fill: andSettle((name, text) => editor(name).fill(text)),
    /** Replaces an editor's text, through the clipboard. */
    paste: andSettle(async (name, text) => {
      await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
      await editor(name).press('ControlOrMeta+a');
      await page.keyboard.press('ControlOrMeta+v');
    }),
    /** Takes files' contents by their names. */
    drop: async (files, target = '.editor:is(.messages, .rules) .cm-content >> nth=0') => {
      const entries = Object.entries(files).map(([name, body]) => [name, [...Buffer.from(body)]]);
      const dataTransfer = await page.evaluateHandle((all) => {
        const transfer = new DataTransfer();
        for (const [name, bytes] of all)
          transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      }, entries);
      await page.dispatchEvent(target, 'drop', {
        dataTransfer,
      });
    },
    /** Each marked clause of the filter, with its result. */
    clauses: () =>
      page
        .locator('.clause')
        .evaluateAll((marks) => marks.map(({ textContent, title }) => `${textContent}: ${title}`)),
  };
}

/** `cwd` is a project that has installed filtc. */
export async function expectPlaygroundToRun(cwd) {
  const { url } = await startPlayground(['--port', '0'], join(cwd, 'node_modules/.bin/filtc'));
  const { verdicts, tab, texts, textIn } = await playgroundAt(url);
  expect((await verdicts())[0]).toBe('Match');
  await tab('Code');
  await soon(() => textIn('Generated code')).toContain('filter');
  await tab('Rule sets');
  expect(await texts('.findings .badge')).toContain('Overlap');
}
