import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { visit } from '../support/browser.js';
import { serveScript } from '../support/chromium.js';
import { soon } from '../support/playground.js';
import { ROOT } from '../support/scratch.js';

test("the manual's filter box completes and underlines", async () => {
  const [, contents] = /^```ts\n([^]*?)^```/m.exec(
    readFileSync(join(ROOT, 'docs/editors.md'), 'utf8'),
  );
  const { outputFiles } = buildSync({
    stdin: { contents, loader: 'ts', resolveDir: ROOT },
    bundle: true,
    format: 'esm',
    write: false,
  });
  const { url, close } = await serveScript(outputFiles[0].text, "script-src 'self'");
  onTestFinished(close);
  const { page } = await visit(url);
  const box = page.getByRole('textbox');
  await box.pressSequentially('wei');
  await page.getByRole('option', { name: 'weight' }).click();
  await box.pressSequentially(" > 3 AND colour = 'red'");
  await soon(() => page.locator('.cm-lintRange').allTextContents()).toEqual(['colour']);
  expect(await box.textContent()).toBe("weight > 3 AND colour = 'red'");
  await box.pressSequentially(' OR');
  // Long enough for a list to open, and to start taking keys.
  await page.waitForTimeout(500);
  await box.press('Enter');
  await soon(() => page.locator('.cm-line').count()).toBe(2);
});
