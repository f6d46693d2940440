/** The playground on the files that deploy rules: beside the command, with messages, as code, and in two versions. */
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { jsonLines, openPlayground, openRules, playgroundAt, soon } from '../support/playground.js';
import { filtc, ROOT, scratch } from '../support/scratch.js';

const example = (path) => join(ROOT, 'examples', path);
const filesOf = (...paths) =>
  Object.fromEntries(paths.map((path) => [basename(path), readFileSync(example(path))]));

const WORKER = ['worker/rules.yaml', 'worker/event.schema.json', 'worker/customer.schema.json'];
const ARM = ['service-bus/azuredeploy.json', 'service-bus/azuredeploy.parameters.json'];

const KINDS = { 'Never matches': 'never', 'Always matches': 'always', Undecided: 'unknown' };

describe('files', () => {
  test.each([
    [['rules.yaml'], []],
    [['routes.yaml'], []],
    [['aws/orders.yaml'], []],
    [ARM, ['-p', example(ARM[1])]],
    [[...WORKER].reverse(), [], WORKER[0]],
  ])('%j has the findings of filtc review', async (paths, flags, rules = paths[0]) => {
    const { findings } = JSON.parse(filtc(['review', example(rules), '--json', ...flags]).stdout);
    const { drop, texts } = await openRules('');
    await drop(filesOf(...paths));
    await soon(() => texts('.topic h3')).not.toEqual([]);
    const kinds = (await texts('.findings .badge')).map(
      (words) => KINDS[words] ?? words.toLowerCase(),
    );
    expect(kinds).toEqual(findings.map(({ kind }) => kind));
    expect(await texts('.trouble, .problems .error')).toEqual([]);
  });

  test("a template's mistakes are at the command's places", async () => {
    const { diagnostics } = JSON.parse(
      filtc(['check', example('aws/template.yaml'), '--json']).stdout,
    );
    const { drop, texts } = await openPlayground();
    await drop(filesOf('aws/template.yaml'));
    await soon(() => texts('.problems .link')).toEqual(
      diagnostics.map(({ line, column }) => `at line ${line}, column ${column}`),
    );
    expect((await texts('.problems li')).join()).not.toContain('At eventBridge');
  });

  test('a missing schema is asked for, and can follow', async () => {
    const { drop, texts } = await openRules('');
    await drop(filesOf(WORKER[0]));
    await soon(async () => (await texts('.problems li')).join()).toContain(
      'Drop event.schema.json on the page too',
    );
    await drop(filesOf(...WORKER.slice(1)));
    await soon(async () => (await texts('.topic h3')).join()).toContain('5 rules');
  });

  test.each([
    [{ 'main.tf': 'resource {}' }, 'terraform show -json'],
    [filesOf('rules.yaml', 'routes.yaml'), 'open one file of rules at a time'],
  ])('what cannot be read is told, and replaces nothing (%#)', async (files, cause) => {
    const { drop, text, textIn } = await openRules('a = 1');
    await drop(files);
    expect(await text('.notice p')).toContain(cause);
    expect(await textIn('Rules')).toBe('a = 1');
  });

  test('each file goes where its content belongs, in any order', async () => {
    const { drop, texts, textIn, page, counts } = await openPlayground();
    await drop(filesOf(ARM[0]), 'header');
    await soon(() => textIn('Rules')).toContain('deploymentTemplate');
    await drop({ 'p.json': '{"parameters": {"tier": {"value": "gold"}}}' }, 'header');
    await soon(() => page.inputValue('#values')).toContain('gold');
    await drop(filesOf(...WORKER.slice(1)), 'header');
    await soon(() => texts('.footnote .tag')).toHaveLength(2);
    await drop(filesOf(WORKER[0]), 'header');
    await soon(async () => (await texts('.topic h3')).join()).toContain('5 rules');
    await drop(filesOf('worker/events.jsonl'), '.editor.rules');
    await soon(counts).toEqual([expect.stringMatching(/^Match \d/)]);
    expect(await textIn('Rules')).toContain('match: first');
  });

  test("Terraform's state goes into a link only on request", async () => {
    const resources = [{ type: 'aws_db_instance', name: 'db', values: { password: 's3cret' } }];
    const rules = JSON.stringify({
      terraform_version: '1.9.0',
      values: { root_module: { resources } },
    });
    const { page, press } = await openRules(rules);
    await press('Share');
    const rulesOfLink = async () =>
      (await playgroundAt(await page.getByLabel('Link').inputValue())).textIn('Rules');
    expect(await rulesOfLink()).not.toContain('s3cret');
    await page.getByLabel('Include the rules').check();
    expect(await rulesOfLink()).toBe(rules);
  });

  test("a link has no broker's password, and a template's values only on request", async () => {
    const rules = readFileSync(example('routes.yaml'), 'utf8').replace('//', '//me:s3/cret@');
    const { page, press } = await openRules(rules, { values: 'Key=hidden' });
    await press('Share');
    const opened = async () => playgroundAt(await page.getByLabel('Link').inputValue());
    const other = await opened();
    expect(await other.textIn('Rules')).toBe(rules.replace('me:s3/cret@', ''));
    expect(await other.page.inputValue('#values')).toBe('');
    await page.getByLabel('Include the values for the rules').check();
    expect(await (await opened()).page.inputValue('#values')).toBe('Key=hidden');
  });
});

describe('messages', () => {
  const countsIn = ({ page }) =>
    page.locator('.rule-counts .chip').evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));

  test('in an ordered set, each reaches the rule that the command names', async () => {
    const run = (...flags) =>
      filtc(['match', example(WORKER[0]), example('worker/events.jsonl'), ...flags])
        .stdout.trim()
        .split('\n');
    const playground = await openRules('', { ruleTab: 'deliveries' });
    await playground.drop(filesOf(...WORKER));
    await playground.drop(filesOf('worker/events.jsonl'), '.details .editor');
    await soon(() => countsIn(playground)).toEqual(run('--count'));
    const names = (await playground.texts('.row .summary')).map((row) => row.split(' ← ')[0]);
    expect(names).toEqual(run().map((line) => JSON.parse(line).filters.join()));
  });

  test("a rule's count lists its messages, and one goes to the tester", async () => {
    const ruleMessages = `${jsonLines({ n: 0 }, { n: 5 }, { n: 50 })}\noops`;
    const { press, texts, counts, textIn, verdicts } = await openRules(
      'layout: flat\nfilters: { some: n > 1, many: n > 9 }',
      { ruleTab: 'deliveries', ruleMessages },
    );
    expect(await counts()).toEqual(['Match 2', 'No match 1', 'Bad line 1']);
    await press('many: 1');
    expect(await texts('.row .summary')).toEqual(['some, many ← {"n":50}']);
    await press('See why, in the tester');
    await soon(verdicts).toEqual(['Match']);
    expect([await textIn('Filter'), await textIn('Messages')]).toEqual([
      '(n > 1)\nAND (n > 9)',
      '{"n":50}',
    ]);
  });

  test("a template's values apply", async () => {
    const playground = await openPlayground({ filter: '', view: 'rules', ruleTab: 'deliveries' });
    await playground.press('AWS template');
    expect(await countsIn(playground)).toEqual(['AllOrders: 2', 'LargeOrders: 1']);
    await playground.page.getByText('Values for a template').click();
    await playground.fill('Values', 'Stage=dev');
    expect(await countsIn(playground)).toEqual(['AllOrders: 1', 'LargeOrders: 1']);
  });
});

test("the set's code runs, in its order", async () => {
  const { press, tab, clipboard } = await openRules('');
  await press('Ordered set');
  await tab('Code');
  await press('Copy as a module');
  const { default: rules } = await import(
    pathToFileURL(join(scratch({ 'rules.mjs': await clipboard() }), 'rules.mjs')).href
  );
  const messages = [{ kind: 'refund', reason: 'fraud' }, { kind: 'order', total: 501 }, {}];
  expect(messages.map((each) => rules.first(each))).toEqual(['refund', 'largeOrder', 'other']);
});

test('two versions are compared, with a message for each change', async () => {
  const version = (filters) => JSON.stringify({ layout: 'flat', filters }, null, 2);
  const { press, paste, text, texts, verdicts } = await openRules(
    version({ same: 'a = 1', big: 'n > 9', gone: 'g = 1' }),
    { ruleTab: 'compare' },
  );
  await press('Keep the rules as the older version');
  expect(await text('.working h3')).toBe('No rule gains or loses a message');
  await paste('Rules', version({ same: '1 = a', big: 'n > 5', fresh: 'f = 1' }));
  expect(await texts('.findings .badge')).toEqual(['Wider', 'Added', 'Removed']);
  expect(await texts('.findings .place')).toEqual(['big, line 5', 'fresh, line 6', 'gone, line 6']);
  await press('Try it');
  await soon(verdicts).toEqual(['Match']);
});

test('each version keeps its own schema', async () => {
  const version = (kind) => ({
    'rules.yaml': `layout: flat\nschema: kinds.json\nfilters: { back: kind = '${kind}' }`,
    'kinds.json': JSON.stringify({
      type: 'object',
      properties: { kind: { enum: ['order', kind] } },
    }),
  });
  const { drop, texts } = await openRules('', { ruleTab: 'compare' });
  await drop(version('return'));
  await soon(() => texts('.footnote .tag')).toEqual(['kinds.json']);
  await drop(version('refund'), '.editor.older');
  await soon(() => texts('.findings .badge')).toEqual(['Different']);
  expect(await texts('.problems li')).toEqual([]);
});
