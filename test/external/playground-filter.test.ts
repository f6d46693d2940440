/** The playground's filter: its examples, its editor, and the views that explain it. */
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { jsonLines, openPlayground, soon } from '../support/playground.js';
import { scratch, typeErrors } from '../support/scratch.js';

describe('the examples', () => {
  test('it opens on one that works, and says where the messages stay', async () => {
    const { verdicts, text } = await openPlayground();
    expect(await verdicts()).toEqual(['Match', 'No match', 'Unknown', 'Failed', 'No match']);
    expect(await text('header > p')).toContain('never leave this machine');
  });

  test.each([
    ['JMS', ['Match', 'No match', 'No match', 'Unknown']],
    ['Service Bus rule', ['Match', 'No match', 'Match', 'No match']],
    ['JSON event', ['Match', 'No match', 'No match', 'Unknown']],
    ['EventBridge pattern', ['Match', 'No match', 'No match', 'No match']],
    ['Headers and body', ['Match', 'No match', 'No match', 'Unknown', 'Failed']],
    ['SNS policy', ['Match', 'No match', 'No match', 'No match']],
    ['Lambda filter', ['Match', 'No match', 'No match', 'No match']],
    ['NULL trap', ['Unknown', 'Unknown', 'Match', 'No match']],
  ])('%s', async (name, wanted) => {
    const { press, verdicts, texts } = await openPlayground();
    await press(name);
    expect(await verdicts()).toEqual(wanted);
    expect(await texts('.problems li, .advice, .notice')).toEqual([]);
  });

  test('one that replaces typed work can be undone', async () => {
    const { paste, press, textIn } = await openPlayground();
    await paste('Filter', 'mine = 1');
    await press('JMS');
    expect(await textIn('Filter')).toContain('JMSPriority');
    await press('Undo');
    expect(await textIn('Filter')).toBe('mine = 1');
  });

  test('Undo reaches back past several, and Redo returns what was typed since', async () => {
    const { page, paste, press, textIn } = await openPlayground();
    await paste('Filter', 'first = 1');
    await press('JMS');
    await paste('Filter', 'second = 2');
    await press('NULL trap');
    await paste('Filter', 'third = 3');
    const seen = [];
    for (const button of ['Undo', 'Undo', 'Redo', 'Redo']) {
      await press(button);
      seen.push(await textIn('Filter'));
    }
    expect(seen).toEqual(['second = 2', 'first = 1', 'second = 2', 'third = 3']);
    await press('Dismiss');
    expect(await page.evaluate(() => document.activeElement.textContent)).toBe('Tester');
  });
});

describe('typing', () => {
  test("the dialect's own tokens are highlighted", async () => {
    const { texts, select } = await openPlayground({ filter: "size BETWEEN 1 AND 2 OR s = 'AND'" });
    expect(await texts('.filter .tok-keyword')).toEqual(['AND', 'OR']);
    await select('Dialect', 'JMS selector');
    expect(await texts('.filter .tok-keyword')).toEqual(['BETWEEN', 'AND', 'OR']);
    expect(await texts('.filter :is(.tok-number, .tok-string)')).toEqual(['1', '2', "'AND'"]);
  });

  test('each mistake is underlined, with its hint, until it is mended', async () => {
    const { page, editor, texts, text, press, verdicts } = await openPlayground({
      filter: '',
      layout: 'rhea',
      messages: jsonLines({ subject: 'x', application_properties: { a: 1 } }),
    });
    await editor('Filter').pressSequentially("a == 1 AND p.subjet = 'x'");
    await soon(() => texts('.filter .cm-lintRange')).toEqual(['==', 'subjet']);
    expect((await texts('.problems li'))[1]).toContain('Did you mean p.subject?');
    await soon(verdicts).toEqual(['Not tested']);
    await page.locator('.cm-lintRange').last().hover();
    expect(await text('.cm-diagnostic')).toContain('Did you mean');
    await press('at line 1, column 14');
    await page.keyboard.type('subject');
    await soon(() => texts('.filter .cm-lintRange')).toEqual(['==']);
    await press('at line 1, column 3');
    await page.keyboard.type('=');
    await soon(verdicts).toEqual(['Match']);
  });

  test("a pattern's mistake is underlined in its JSON", async () => {
    const filter = '{"source": ["a"],\n "size": [{"numeric": ["~", 1]}]}';
    const { texts, text } = await openPlayground({ filter, dialect: 'pattern', layout: 'json' });
    expect((await texts('.filter .cm-lintRange')).join('')).toContain('numeric');
    expect(await text('.problems button')).toContain('line 2');
  });

  test('a pattern in another dialect leads to the menu, and then runs', async () => {
    const { text, select, tab, verdicts } = await openPlayground({
      filter: '{"source": ["b"], "detail": {"n": [1]}}',
      layout: 'rhea',
      messages: jsonLines({ source: 'b', detail: { n: 1 } }),
    });
    expect(await text('.problems li >> nth=0')).toContain('dialect EventBridge pattern');
    await select('Dialect', 'EventBridge pattern');
    expect(await verdicts()).toEqual(['Match']);
    await tab('Folded');
    await soon(() => text('.folded')).toBe('source: ["b"] AND detail.n: [1]');
  });

  test("a key that a pattern repeats does not move a mistake's underline", async () => {
    const filter = '{"a": [1], "a": [2], "size": [{"numeric": ["~", 1]}]}';
    const { texts } = await openPlayground({ filter, dialect: 'pattern', layout: 'json' });
    expect((await texts('.filter .cm-lintRange')).join('')).toContain('"numeric": ["~", 1]');
  });

  test('Ctrl+Z still works after a visit to another view', async () => {
    const { editor, paste, tab, textIn, verdicts } = await openPlayground({
      filter: 'a = 1',
      messages: '{"a": 1}',
    });
    await paste('Filter', 'a = 2');
    await tab('Rule sets');
    await tab('Tester');
    await editor('Filter').press('ControlOrMeta+z');
    expect(await textIn('Filter')).toBe('a = 1');
    await soon(verdicts).toEqual(['Match']);
  });

  test("completion offers the schema's paths and values", async () => {
    const { page, press, editor, texts, textIn } = await openPlayground();
    await press('JSON event');
    await editor('Filter').press('ControlOrMeta+a');
    const take = async (typed, offered, key) => {
      await page.keyboard.type(typed);
      await soon(() => texts('.cm-completionLabel')).toEqual(offered);
      await page.keyboard.press(key);
    };
    await take('stat', ['status'], 'Enter');
    await take(" = 'p", ["'placed'", "'paid'"], 'Tab');
    await take(' AND customer.', ['country'], 'Enter');
    expect(await textIn('Filter')).toBe("status = 'placed' AND customer.country");
  });

  test("without a schema, it offers the messages' fields", async () => {
    const { editor, texts } = await openPlayground({ filter: '', messages: '{"zone": 1}' });
    await editor('Filter').press('Control+Space');
    await soon(async () => (await texts('.cm-completionLabel'))[0]).toBe('zone');
  });
});

test('parameters, schema and other options apply, and each tells its own mistake', async () => {
  const { page, editor, fill, text, texts, verdicts } = await openPlayground({
    filter: 'qty > @least',
    layout: 'headers',
    messages: jsonLines({ qty: '7' }, { qty: '3' }),
  });
  expect(await editor('Parameters').isVisible()).toBe(false);
  await page.getByText('Parameters and schema').click();
  await fill('Parameters', '{"least": 5');
  expect(await text('#params-problem')).toContain('not JSON');
  await fill('Parameters', '{"least": 5}');
  await fill('Other options', '{"coerce": {"qty": "number"}}');
  expect(await verdicts()).toEqual(['Match', 'No match']);
  await fill('Schema', '{"qtty": "number"}');
  expect(await texts('.filter .cm-lintRange')).toEqual(['qty']);
});

describe('choosing a message', () => {
  test('marks every clause, and says why', async () => {
    const { choose, clauses, text } = await openPlayground();
    const marked = (...results) =>
      ["color = 'red'", 'weight > 3', "p.subject LIKE 'order.%'"].map(
        (clause, at) => `${clause}: ${results[at]}`,
      );
    await choose(1);
    expect(await clauses()).toEqual(marked('False', 'True', 'True'));
    expect(await text('.sentence')).toBe(
      "Line 2. It does not match, because color is the string 'blue'.",
    );
    await choose(2);
    expect(await clauses()).toEqual(marked('True', 'Unknown', 'True'));
    expect(await text('.sentence')).toContain('because weight is absent or null.');
    await choose(3);
    expect(await clauses()).toEqual(marked('True', 'Failed', 'True'));
    expect(await text('.sentence')).toContain("weight is the string '12', not a number");
  });

  test('works from its text too, and on the keys of a pattern', async () => {
    const { page, press, clauses } = await openPlayground();
    await press('EventBridge pattern');
    await page.getByText('"dot.png"').first().click();
    await soon(clauses).toEqual([
      '"source": ["aws.s3"]: True',
      '"key": [{ "suffix": ".png" }]: True',
      '"size": [{ "numeric": [">", 1000] }]: False',
    ]);
  });

  test('each result shows the values that decided it', async () => {
    const { texts } = await openPlayground();
    expect((await texts('.row .summary')).slice(1)).toEqual([
      "color: 'blue'",
      'weight: absent or null',
      "weight: '12'",
      "p.subject: 'refund'",
    ]);
  });

  test('a large integer is not shown as a string', async () => {
    const messages = '{"id": 9007199254740993}\n{"id": "9007199254740993"}';
    const { texts } = await openPlayground({ filter: 'id > 0', layout: 'json', messages });
    expect(await texts('.row .summary')).toEqual([
      'id: 9007199254740993',
      "id: '9007199254740993'",
    ]);
  });

  test('a BETWEEN that holds at one bound only is marked false', async () => {
    const filter = 'n BETWEEN 1 AND 5';
    const { clauses } = await openPlayground({ filter, dialect: 'jms', messages: '{"n": 9}' });
    expect(await clauses()).toEqual([`${filter}: False`]);
  });

  test('works among several on one line', async () => {
    const messages = '[{"n": 1}, {"n": oops}, {"n": nope}, {"n": 444}]';
    const { page, text, texts } = await openPlayground({ filter: 'n > 2', messages });
    expect(await texts('.row .line')).toEqual(['Line 1:2', 'Line 1:12', 'Line 1:25', 'Line 1:38']);
    expect((await texts('.messages .cm-lintRange')).join('')).toBe('{"n": oops}{"n": nope}');
    await page.locator('.messages').getByText('444').click();
    await soon(() => text('.sentence')).toContain('Line 1, column 38. It matches');
  });
});

describe('the other views', () => {
  const TRIAL = {
    filter: "qty > 2 * @n AND (1 = 1 OR gone) AND name LIKE 'a_%'",
    params: '{"n": 21}',
    messages: jsonLines({ qty: 43, name: 'ab' }, { qty: 42, name: 'ab' }, { name: 'ab' }),
  };

  test('Folded', async () => {
    const { text } = await openPlayground({ ...TRIAL, tab: 'folded' });
    expect(await text('.folded')).toBe("qty > 42 AND name LIKE 'a_%'");
  });

  test('Code gives a module that runs, and one that type-checks', async () => {
    const { tab, press, select, clipboard, textIn } = await openPlayground(TRIAL);
    await tab('Code');
    await soon(() => textIn('Generated code')).toContain('> 42');
    await press('Copy as a module');
    const javascript = await clipboard();
    await select('Language', 'TypeScript');
    await press('Copy as a module');
    const cwd = scratch({ 'filter.mjs': javascript, 'typed.mts': await clipboard() });
    const { filter } = await import(pathToFileURL(join(cwd, 'filter.mjs')).href);
    const messages = TRIAL.messages.split('\n').map((line) => JSON.parse(line));
    expect(messages.map((message) => filter.evaluate(message))).toEqual([true, false, null]);
    expect(await clipboard()).toContain(': boolean');
    expect(typeErrors(cwd, ['typed.mts'], [])).toBe('');
  });

  test('Other brokers', async () => {
    const { press, tab, texts } = await openPlayground();
    await press('JMS');
    await tab('Other brokers');
    await soon(() => texts('.broker h3')).toEqual([
      'RabbitMQ 4.2 Refuses it',
      'ActiveMQ 5.17 No known difference',
      'Service Bus Refuses it',
    ]);
    expect(await texts('.broker:first-of-type .problems li')).toEqual([
      expect.stringContaining('BETWEEN'),
    ]);
  });

  test.each(['JSON event', 'Headers and body'])('Race has JSON.parse for %s', async (example) => {
    const { press, texts } = await openPlayground({ filter: '', tab: 'race' });
    await press(example);
    await press('Start the race');
    await soon(() => texts('.bars dt')).toEqual([
      'Generated code',
      'Interpreter',
      'JSON.parse alone',
    ]);
  });

  test('Race draws both times, and forgets them when the filter changes', async () => {
    const { page, press, paste, texts, text } = await openPlayground({ ...TRIAL, tab: 'race' });
    await press('Start the race');
    const time = expect.stringMatching(/^[\d.,]+ ns$/);
    await soon(() => texts('.bars > *')).toEqual(['Generated code', time, 'Interpreter', time]);
    expect((await page.locator('.bar.other').boundingBox()).width).toBeGreaterThan(2);
    expect(await text('.heat')).toContain('Both matched 1 of 3 messages.');
    await paste('Filter', 'qty >');
    await soon(() => text('.heat')).toBe('');
    await press('Start the race');
    await soon(() => text('.heat')).toContain('needs a valid filter');
  });
});
