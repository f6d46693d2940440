import { describe, expect, test } from 'vitest';
import { analyse } from '../../../compiler/analyse.js';
import { scopeOf } from '../../../compiler/options.js';
import { TARGETS } from '../../../compiler/tools/portability/index.js';
import { objectionsTo } from '../../../compiler/tools/portability/target.js';
import { conformance } from '../../support/conformance.js';
import { filtc, scratch } from '../../support/scratch.js';

// A warning for these would be one for nearly every filter. The manual names both.
const UNWARNED = { rabbitmq: ["b = 'a'"], activemq: ['x = 0'] };

describe.each(Object.keys(UNWARNED))('%s', (name) => {
  const target = TARGETS[name];
  const severities = (filter) =>
    objectionsTo(analyse(filter, scopeOf({ dialect: target.dialect })), target).map(
      ({ severity }) => severity,
    );
  const rules = conformance(`rules-${target.dialect}`).valid;

  test('refusals are predicted, and only refusals', () => {
    const cases = [...rules, ...conformance(name).valid];
    expect(
      cases
        .filter((each) => severities(each.filter).includes('error') !== (each[name] === 'invalid'))
        .map(({ filter }) => filter),
    ).toEqual([]);
  });

  test('a filter that matches other messages there draws a warning', () => {
    const differing = rules.filter(
      (each) => /^[TFU]$/.test(each[name]) && (each[name] === 'T') !== (each.expect === 'T'),
    );
    expect(
      differing.filter(({ filter }) => severities(filter).length === 0).map(({ filter }) => filter),
    ).toEqual(UNWARNED[name]);
    expect(severities("color = 'red' AND weight > 3")).toEqual([]);
  });
});

const objections = (name, filter) =>
  objectionsTo(analyse(filter, scopeOf({ dialect: TARGETS[name].dialect })), TARGETS[name]).map(
    ({ severity, message }) => `${severity}: ${message}`,
  );

test.each([
  ['n = 1_000', /^error.*`_` in a number/],
  ['n = 0xA_B', /^error.*`_` in a number/],
  ['n = 1_0.5', /^error.*`_` in a number/],
  ['n = 0b11', /^error.*binary numbers/],
  ['n = 0x1p3', /^error.*floats in hex/],
  ['n = 0X1.8P1f', /^error.*floats in hex/],
  ['n = 0L', /^error.*suffix L/],
  ['n = 017L', /^error.*suffix L/],
  ['n = 0x1FL', /^error.*suffix L/],
  ['"retry-count" = 3', /^error.*quoted names/],
  ['größe = 3', /^error.*beyond ASCII/],
  ['xpath = 3', /^error.*XPATH/],
  ["s + 'a' IN ('ba')", /^error.*IN on anything but a name/],
  ["s LIKE 'a' ESCAPE '🥕'", /^error.*beyond U\+FFFF/],
  ["s LIKE 'a!b' ESCAPE '!'", /^warning.*only before/],
  ["s NOT LIKE '!%!!!b' ESCAPE '!'", /^warning.*only before/],
  ["s LIKE '%b' ESCAPE '%'", /^warning.*only before/],
  ["s LIKE 'a€€' ESCAPE '€'", /^warning.*doubled/],
  ["s + n = 'a1'", /^warning.*joins a value/],
])('ActiveMQ objects to %s', (filter, objection) => {
  expect(objections('activemq', filter)).toEqual([expect.stringMatching(objection)]);
});

test.each([
  'n = 50L OR n = 0x1b OR n = 0xdf OR n = 017 OR n = 0 OR n = 7. OR n = 1e-3',
  "s LIKE 'a!%b!_c!!d' ESCAPE '!'",
  "s LIKE 'a!b'",
  "s + '!' = 'a!' AND a + b = 3",
  "s LIKE 'a€%' ESCAPE '€'",
  `s = '"xpath"' OR JMSMessageID IN ('ID:m1')`,
])('ActiveMQ has nothing against %s', (filter) => {
  expect(objections('activemq', filter)).toEqual([]);
});

test.each([
  ["s LIKE 'a\tb'", /^error.*control characters/],
  ["s NOT LIKE '%\x7f'", /^error.*control characters/],
  // It takes these, and compares a number with a string.
  ["p.absolute_expiry_time - p.creation_time <= 'PT5M'", /^warning.*string as a time/],
  ["UTC() - p.creation_time IN ('PT1S')", /^warning.*string as a time/],
])('RabbitMQ objects to %j', (filter, objection) => {
  expect(objections('rabbitmq', filter)).toEqual([expect.stringMatching(objection)]);
});

test("RabbitMQ's sizes are checked, also in a manifest", () => {
  const check = (subject, cwd) => filtc(['check', '--target', 'rabbitmq', subject], { cwd });
  expect([50, 51].map((count) => check(Array(count).fill('p.to = a').join(' OR ')).status)).toEqual(
    [0, 1],
  );
  expect(
    check('f.yaml', scratch({ 'f.yaml': `filters:\n  long: a = '${'x'.repeat(4096)}'` })).stderr,
  ).toContain('f.yaml:2:9: error[target-refuses]');
});
