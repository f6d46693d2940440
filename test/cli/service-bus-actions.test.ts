/** The actions of Service Bus rules: checked everywhere, run by match, and compared by diff. */
import { compile, validate } from 'filtc';
import { describe, expect, test } from 'vitest';
import { filtc, scratch } from '../support/scratch.js';

const options = { layout: 'service-bus' };
const acting = (sqlExpression, sqlParameters) => ({
  filter: { sqlExpression: '1 = 1' },
  action: { sqlExpression, sqlParameters },
});
const faultsOf = (text) =>
  validate(acting(text), options).map(({ span, message, hint, severity }) => ({
    severity,
    at: text.slice(span.start, span.end),
    words: `${message} ${hint}`,
  }));

const rule = (Name, SqlExpression, action) => ({
  Name,
  Properties: {
    FilterType: 'Sql',
    SqlFilter: { SqlExpression },
    Action: { SqlExpression: action },
  },
});
const emulator = (subscriptions) => {
  const Subscriptions = Object.entries(subscriptions).map(([Name, Rules]) => ({ Name, Rules }));
  return JSON.stringify({
    UserConfig: { Namespaces: [{ Topics: [{ Name: 't', Subscriptions }] }] },
  });
};

function match(content, message, name = 'rules.json') {
  const input = typeof message === 'string' ? message : JSON.stringify(message);
  return filtc(['match', name], { cwd: scratch({ [name]: content }), input });
}
const deliveriesOf = (...args) => JSON.parse(match(...args).stdout).deliveries;

describe('checking', () => {
  test.each([
    "SET tier = 'gold'",
    'set a = 1; remove b;',
    'SET a = 1 SET [b c] = -a * (2 + 1.5) REMOVE user."d" REMOVE [e]',
    "SET sys.Label = sys.To + '!'\nSET SYS.timetolive = '00:05:00'",
    "SET a = newid(); SET b = p('x' + a); SET c = NULL; SET d = TRUE; SET e = other",
    'SET user.set = user.remove; SET [remove] = [set]; SET user.Label = 1',
    "SET priority = 'SET a; REMOVE'",
    'REMOVE user.a;'.repeat(600),
  ])('takes %#', (text) => expect(compile(acting(text), options).warnings).toEqual([]));

  test('SET and REMOVE are plain names in a filter', () => {
    for (const dialect of ['azure', 'amqp', 'jms', 'event'])
      expect(
        compile('set = 1 AND REMOVE = 2', { dialect, layout: 'flat' }).test({ set: 1, REMOVE: 2 }),
      ).toBe(true);
  });

  test.each([
    ['REMVE a', 'REMVE', 'Did you mean `REMOVE`?'],
    ['SET a <> 1', '<>', 'Write `=`'],
    ['SET retry-count = 1', '-', '[my-name]'],
    ['SET remove = 1', 'remove', 'reserved'],
    ['SET a =', '', 'Expected a value, but the action ends'],
    ['SET a = (1 + 2', '', 'Expected `)`'],
    ['SET a = 1, b = 2', ',', '`;` between'],
    ['REMOVE a = 1', '=', 'Expected SET or REMOVE'],
    ['REMOVE a; ;', ';', 'Expected SET or REMOVE'],
    ['\n', '', 'the action ends'],
    ['SET a = b IS NULL', 'IS', 'no condition'],
    ['SET a = (b > 1)', 'b > 1', 'no condition'],
    ['SET a = (b == 1)', '==', 'means nothing here'],
    ['SET a = lower(b)', 'lower', 'function'],
    ['SET a = @b', '@b', 'has no value'],
    ['SET usr.a = 1', 'usr.a', 'Only `sys.` and `user.`'],
    ['SET sys.Lable = 1', 'Lable', 'Did you mean `Label`?'],
    ["SET sys.Subject = 'a'", 'sys.Subject', 'Write `sys.Label`'],
    ['SET sys.ExpiresAtUtc = a', 'sys.ExpiresAtUtc', 'cannot set'],
    ['REMOVE sys.ReplyTo', 'sys.ReplyTo', 'cannot remove'],
  ])('refuses %j', (text, at, words) => {
    expect(faultsOf(text)).toEqual([
      { severity: 'error', at, words: expect.stringContaining(words) },
    ]);
    expect(() => compile(acting(text), options)).toThrow('At action.sqlExpression');
  });

  test('finds the faults of every statement', () => {
    const places = (text) => faultsOf(text).map(({ at }) => at);
    expect(places("SETT priority == 'high")).toEqual(['SETT', '==', "'high"]);
    expect(places('SET a 1; SET b = 2; REMOVE 3')).toEqual(['1', '3']);
    expect(places('SET 1;'.repeat(5000))).toHaveLength(20);
  });

  test('refuses what is too deep, or no text', () => {
    expect(() => compile(acting(`SET a = ${'('.repeat(20_000)}`))).toThrow('error[limit]');
    expect(() => compile(acting(7))).toThrow('An action needs a string');
  });

  test.each([
    ['SET a = "gold"', '"gold"'],
    ["SET CorrelationId = 'a'", 'CorrelationId'],
    ['SET sys.TimeToLive = 60', '60'],
  ])('warns of %j', (text, at) =>
    expect(faultsOf(text)).toMatchObject([{ severity: 'warning', at }]),
  );

  test('an action has its own parameters, and may read what no schema has', () => {
    const schema = { a: 'number' };
    expect(compile(acting('SET b = @n; SET c = b', { '@n': 1 }), { schema }).warnings).toEqual([]);
  });

  const body = {
    filterType: 'SqlFilter',
    sqlFilter: { sqlExpression: 'a = 1' },
    action: { sqlExpression: 'SET a = 1; SETT b = 2' },
  };
  const type = 'Microsoft.ServiceBus/namespaces/topics/subscriptions/rules';
  test.each([
    ['a template', JSON.stringify({ resources: [{ type, name: 'n/t/s/r', properties: body }] })],
    ["the emulator's file", emulator({ s: [rule('r', 'a = 1', body.action.sqlExpression)] })],
    ["az's output", JSON.stringify([{ name: 'r', ...body }])],
    ['a manifest', JSON.stringify({ filters: { r: body } })],
  ])('an error stands at its place in %s', (_, content) => {
    const { status, stderr } = filtc(['check', 'f.json'], { cwd: scratch({ 'f.json': content }) });
    expect(status).toBe(1);
    expect(stderr).toContain(`f.json:1:${content.indexOf('SETT') + 1}: error[syntax]`);
  });
});

describe('match', () => {
  test('shows the copies of each subscription, beside the old keys', () => {
    const rules = emulator({
      one: [rule('a', 'n > 0'), rule('tag', 'n > 0', 'SET x = n + 1'), rule('b', 'n > 1')],
      two: [
        rule('no', 'n < 0', 'SET y = 1'),
        rule('bad', 'n > 0', 'SET y = 1; SET z = 1 / (n - 2)'),
        rule('text', "n = 'a'"),
      ],
    });
    const message = { applicationProperties: { n: 2 } };
    const copy = (subscription, filters, more, deadLetter) => ({
      topic: 't',
      subscription,
      filters,
      deadLetter,
      message: { applicationProperties: { n: 2, ...more } },
    });
    expect(JSON.parse(match(rules, message).stdout)).toEqual({
      filters: ['t_one_a', 't_one_tag', 't_one_b', 't_two_bad'],
      message,
      deliveries: [
        copy('one', ['t_one_a', 't_one_b']),
        copy('one', ['t_one_tag'], { RuleName: 'tag', x: 3 }),
        copy(
          'two',
          ['t_two_bad'],
          { RuleName: 'bad', y: 1 },
          { reason: 'RuleActionException', description: '`SET z = 1 / (n - 2)` divides by zero.' },
        ),
        copy(
          'two',
          ['t_two_text'],
          {},
          { reason: 'FilterException', description: 'The filter fails.' },
        ),
      ],
    });
  });

  test('runs statements in order, and keeps the type of a property', () => {
    const sent = { Qty: 9, price: 0.25, name: 'n', flag: false, at: { $timestamp: 0 }, none: null };
    const cases = [
      ['SET qty = qty / 2; SET twice = QTY * 2', { Qty: 4, twice: 8 }],
      ["SET qty = 6.5; SET price = '1e1'; SET half = price / 4", { Qty: 6, price: 10, half: 2.5 }],
      ["SET qty = ' 12'; SET name = 1.5; SET flag = 'TRUE'", { Qty: 12, name: '1.5', flag: true }],
      ["REMOVE qty; SET qty = 'many'; REMOVE absent", { Qty: undefined, qty: 'many' }],
      ['SET none = 1; SET name = absent + 1', { none: 1, name: null }],
      [
        "SET old = at; SET at = '1970-01-02T00:00:00Z'",
        { old: sent.at, at: { $timestamp: 864e5 } },
      ],
      ["SET a = p('na' + 'me') + RuleName; REMOVE RuleName", { a: 'nr', RuleName: undefined }],
      ['SET big = 9007199254740993', { big: { $long: '9007199254740993' } }],
      ['SET id = newid()', { id: expect.stringMatching(/^[\da-f-]{36}$/) }],
      ["SET qty = 'many'", {}, "cannot convert 'many' to an integer"],
      ["SET flag = 'yes'", {}, 'to a boolean'],
      ['SET a = name * 2', {}, 'type-mismatch'],
    ];
    const rules = emulator(
      Object.fromEntries(cases.map(([action], at) => [`s${at}`, [rule('r', '1 = 1', action)]])),
    );
    expect(
      deliveriesOf(rules, { applicationProperties: sent }).map(({ message, deadLetter }) => [
        message.applicationProperties,
        deadLetter?.description,
      ]),
    ).toEqual(
      cases.map(([, changes, fault]) => [
        { ...sent, RuleName: 'r', ...changes },
        fault && expect.stringContaining(fault),
      ]),
    );
  });

  test("sets system properties, but keeps the sender's addresses", () => {
    const action = `SET sys.Label = 7; SET sys.ReplyTo = 'new'; SET seen = sys.ReplyTo; SET sys.To = 'new';
      SET sys.ContentType = NULL; SET sys.SessionId = 's'; SET sys.TimeToLive = '1.00:00:01.5'`;
    const sent = {
      subject: 'old',
      replyTo: 'old',
      contentType: 'old',
      applicationProperties: null,
    };
    expect(deliveriesOf(emulator({ s: [rule('r', '1 = 1', action)] }), sent)[0].message).toEqual({
      ...sent,
      subject: '7',
      to: 'new',
      sessionId: 's',
      partitionKey: 's',
      timeToLive: 86_401_500,
      applicationProperties: { RuleName: 'r', seen: 'new' },
    });
  });

  test('leaves the rest of a message as it was written', () => {
    const body = `{"id": 12345678901234567890, "x":"\\":},", "deep":${'['.repeat(20_000)}1.0${']'.repeat(20_000)}}`;
    const { stdout } = match(
      emulator({ s: [rule('r', '1 = 1', 'SET [__proto__] = 1')] }),
      `{"body":${body}}`,
    );
    expect(stdout).toContain(
      `{"body":${body},"applicationProperties":{"RuleName":"r","__proto__":1}}`,
    );
  });

  test("takes az's output and manifests", () => {
    const id = '/subscriptions/0/namespaces/n/topics/t/subscriptions/audit/rules/r';
    const listed = { id, name: 'r', filterType: 'SqlFilter', sqlFilter: { sqlExpression: '1=1' } };
    expect(deliveriesOf(JSON.stringify([listed]), {})).toEqual([
      { subscription: 'audit', filters: ['rule_r'], message: {} },
    ]);
    const manifest = (layout, filters) => JSON.stringify({ layout, filters });
    const filters = { a: acting('SET x = 1'), b: { name: 'own', ...acting('SET x = 2') } };
    expect(
      deliveriesOf(manifest('service-bus', filters), {}).map(
        ({ message }) => message.applicationProperties,
      ),
    ).toEqual([
      { RuleName: 'a', x: 1 },
      { RuleName: 'own', x: 2 },
    ]);
    expect(match(manifest('service-bus', { a: 'TRUE' }), {}).stdout).toBe(
      '{"filters":["a"],"message":{}}\n',
    );
    expect(match(manifest('kafka', filters), {}).stderr).toContain('actions are not run');
  });
});

test('diff compares actions by their meaning', () => {
  const pairs = [
    ["SET a = 'x'; REMOVE b", "set  user.[a]=('x')\nremove USER.b;", 'same'],
    ["SET sys.Label = p('a')", 'SET SYS.label = a', 'same'],
    ["SET a = 'x'", "SET a = 'X'", 'different'],
    ['SET a = 1', 'SET a = 1.0', 'different'],
    ['SET a = 1; SET b = a', 'SET b = a; SET a = 1', 'different'],
    [undefined, 'remove user.a;', 'different'],
  ];
  const file = (side) =>
    emulator({ s: pairs.map((pair, at) => rule(`r${at}`, 'a = 1', pair[side])) });
  const cwd = scratch({ 'old.json': file(0), 'new.json': file(1) });
  const { changes } = JSON.parse(filtc(['diff', '--json', 'old.json', 'new.json'], { cwd }).stdout);
  expect(changes.map(({ kind }) => kind)).toEqual(pairs.map(([, , kind]) => kind));
  expect(changes.at(-1).action).toEqual({ before: '', after: 'REMOVE a' });
});

describe('a word without quotes', () => {
  const suspectsIn = (sqlExpression, more) =>
    compile({ sqlExpression }, { ...options, ...more }).warnings.map(({ span }) =>
      sqlExpression.slice(span.start, span.end),
    );

  test.each([
    ['action = myAction', ['myAction']],
    ['sys.Label <> paid', ['paid']],
    ['user.a = red OR [b c] = red', ['red', 'red']],
    ["color IN (red, 'green', blue)", ['red', 'blue']],
  ])('draws a warning in %s', (text, suspects) => expect(suspectsIn(text)).toEqual(suspects));

  test('says how to mend it, and how to keep it', () =>
    expect(compile({ sqlExpression: 'a = b' }, options).warnings).toMatchObject([
      {
        code: 'suspicious-name',
        hint: "For a string, write 'b'. If the property is meant, write `user.b`.",
      },
    ]));

  test.each([
    'a = user.b',
    'a = [b]',
    'a = sys.To',
    "a = p('b')",
    'a > b',
    'a = b + 1',
    "'x' = b",
    'sys.SequenceNumber = b',
    'EXISTS(b) AND a = b',
    'a = TRUE OR a = NULL',
  ])('draws none in %s', (text) => expect(suspectsIn(text)).toEqual([]));

  test('draws none under a schema, or in another dialect', () => {
    expect(suspectsIn('a = b', { schema: { a: 'string', b: 'string' } })).toEqual([]);
    expect(compile('a = b').warnings).toEqual([]);
  });
});
