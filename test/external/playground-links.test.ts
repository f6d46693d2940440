/** What the playground keeps: in a link, and over a reload. */
import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import {
  fragmentOf,
  jsonLines,
  openPlayground,
  playgroundAt,
  soon,
} from '../support/playground.js';

const STATE = {
  filter: "name = 'Zoë 😀' AND qty > @least",
  dialect: 'azure',
  layout: 'flat',
  params: '{"least": 2}',
  schema: '{"name": "string", "qty": "number"}',
  more: '{"limits": {"maxDepth": 9}}',
  messages: jsonLines({ name: 'Zoë 😀', QTY: 3 }, { name: 'Zoë 😀', qty: 1 }),
  rules: 'filters: { one: a = 1 }',
  view: 'tester',
  tab: 'folded',
  chosen: 1,
};

async function expectWhole({ page, textIn, verdicts, text, clauses, tab }) {
  await soon(verdicts).toEqual(['Match', 'No match']);
  expect([await textIn('Filter'), await textIn('Messages')]).toEqual([
    STATE.filter,
    STATE.messages,
  ]);
  for (const name of ['params', 'schema', 'more'])
    expect(await page.inputValue(`#${name}`)).toBe(STATE[name]);
  expect(await text('.folded')).toBe("name = 'Zoë 😀' AND qty > 2");
  expect((await clauses())[1]).toBe('qty > @least: False');
  await tab('Rule sets');
  expect(await textIn('Rules')).toBe(STATE.rules);
}

describe('a link', () => {
  test('warns of its messages, and opens whole in another browser', async () => {
    const { press, text, clipboard } = await openPlayground(STATE);
    await press('Share');
    expect(await text('dialog .caution')).toContain('The link includes your messages');
    await press('Copy the link');
    expect(await clipboard()).toMatch(/\/#v1\.[\w-]+$/);
    await expectWhole(await playgroundAt(await clipboard()));
  });

  test('can leave the messages out', async () => {
    const { page, press } = await openPlayground(STATE);
    await press('Share');
    await page.getByLabel('Include the messages').uncheck();
    const other = await playgroundAt(await page.getByLabel('Link').inputValue());
    expect([await other.textIn('Filter'), await other.verdicts()]).toEqual([STATE.filter, []]);
  });

  test('of version 1 opens for ever', async () => {
    await expectWhole(
      await openPlayground(
        '#v1.eJx1kD1OAzEQha8ymibNNoGKlUAgpUZCogG5mexOspb8E2wvEKKVOAYdB-AYXIgjMLOO0qXze_P5PXsOuLGucMIWA3mGa1g8x98f-Pv--lzA3f0KXsoebuDWMeWCDfaWHHdFePoYE4vjaB9HNTaOlNhRIp9FHwzOtwy2cDHJJHcDe6oTbdOBwVySDVuDjZylrJph9GtOBvWaj9JT46y3JSshwtP7indlUHk1zSDnTFs-dh8bDJ4-JB0GHx6fxL2cTDjP1GcsNTONbg6sa8rSDDFwCySrWoISr5bfBCicdY8NFlorH13PvchuiJmDpv0DP2B4aA',
      ),
    );
  });

  test('that is pasted into an open page can be undone', async () => {
    const { page, press, paste, textIn } = await openPlayground();
    await paste('Filter', 'mine = 1');
    await page.goto(page.url() + fragmentOf(STATE));
    await soon(() => textIn('Filter')).toBe(STATE.filter);
    await press('Undo');
    expect(await textIn('Filter')).toBe('mine = 1');
  });

  const whole = fragmentOf(STATE);
  test.each([
    ['is cut short', whole.slice(0, -3), 'is damaged'],
    [
      'has a letter changed',
      whole.slice(0, 60) + (whole[60] === 'A' ? 'B' : 'A') + whole.slice(61),
      'is damaged',
    ],
    ['is no link of ours', '#section-2', 'is damaged'],
    ['has a field of the wrong kind', fragmentOf({ filter: ['a'] }), 'is damaged'],
    [
      'has an unknown dialect',
      fragmentOf({ filter: '', dialect: 'constructor' }),
      'names a dialect',
    ],
    ['is from a later release', whole.replace('v1', 'v2'), 'is of version 2'],
    [
      'inflates past the limit',
      fragmentOf({ filter: ' '.repeat(130e6) }),
      'holds more than 128 MB',
    ],
  ])('that %s gives a message, over a page that works', async (_, fragment, cause) => {
    const { text, verdicts } = await openPlayground(fragment);
    expect(await text('[role=alert]')).toContain(`This link ${cause}`);
    expect(await verdicts()).toHaveLength(5);
  });
});

describe('a reload', () => {
  test('loses nothing', async () => {
    const playground = await openPlayground({ ...STATE, filter: 'from = the link' });
    await playground.editor('Filter').fill(STATE.filter);
    await playground.page.reload();
    await expectWhole(playground);
  });

  test('asks first, if the work is too large to keep or to share', async () => {
    const { page, paste, press, text, textIn, counts } = await openPlayground({ filter: 'TRUE' });
    const noise = () => ({ id: randomBytes(3000).toString('base64') });
    await paste('Messages', jsonLines(...Array.from({ length: 2000 }, noise)));
    await press('Share');
    expect(await text('dialog [role=alert]')).toContain('too much for a link');
    const asking = page.waitForEvent('dialog');
    await page.evaluate(() => void setTimeout(() => location.reload()));
    const dialog = await asking;
    expect(dialog.type()).toBe('beforeunload');
    await dialog.dismiss();
    expect(await counts()).toEqual(['Match 2,000']);
    page.once('dialog', (again) => again.accept());
    await page.reload();
    expect(await text('.notice p')).toContain('The messages were too large to keep.');
    expect([await textIn('Filter'), await counts()]).toEqual(['TRUE', []]);
  });
});

test('markup in a link stays text in every view', async () => {
  const markup = '<img src=x><b>bold</b>';
  const { page, tab, choose, text } = await openPlayground({
    filter: `[${markup}] = '${markup}' AND b = '${markup}'`,
    messages: `${jsonLines({ [markup]: markup, b: `${markup}!` })}\n${markup}`,
    rules: JSON.stringify({ filters: { a: `s = '${markup}'`, b: `s LIKE '${markup}%'` } }),
  });
  const expectText = async (selector) => {
    await soon(() => page.locator(selector).first().textContent()).toContain('img src=x');
    expect(await page.locator('b, img:not(.cm-widgetBuffer)').count()).toBe(0);
  };
  await expectText('.sentence');
  await choose(1);
  expect(await text('.sentence')).toContain('Line 2');
  for (const [name, selector] of [
    ['Folded', '.folded'],
    ['Code', '.code'],
    ['Other brokers', '.rows'],
    ['Rule sets', '.findings'],
  ]) {
    await tab(name);
    await expectText(selector);
  }
});
