import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { CHROMIUM, ONLY_LOOPBACK } from './chromium.js';

export const pathOf = (program) =>
  [program, ...process.env.PATH.split(delimiter).map((folder) => join(folder, program))].find(
    existsSync,
  );

let launching;
afterAll(async () => (await launching)?.close());

/** A page in a fresh profile. The test fails if it logs an error, or asks another host for anything. */
export async function visit(url, settings = {}) {
  launching ??= chromium.launch({ executablePath: pathOf(CHROMIUM), args: [`--${ONLY_LOOPBACK}`] });
  const browser = await launching;
  const context = await browser.newContext({
    viewport: { width: 1280, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
    ...settings,
  });
  const [faults, requests] = [[], []];
  context.on('console', (line) => line.type() === 'error' && faults.push(line.text()));
  context.on('weberror', (fault) => faults.push(fault.error().message));
  context.on('request', (request) => requests.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    const { origin } = new URL(url);
    expect(requests.filter((each) => new URL(each).origin !== origin)).toEqual([]);
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(url);
  return { page, requests, faults };
}
