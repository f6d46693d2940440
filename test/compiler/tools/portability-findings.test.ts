import { describe, expect, test } from 'vitest';
import { analyse } from '../../../compiler/analyse.js';
import { scopeOf } from '../../../compiler/options.js';
import { diagnosticsAt } from '../../../compiler/tools/portability/diagnostics.js';
import { TARGETS } from '../../../compiler/tools/portability/index.js';
import { AGREEING, DIFFERING, REFUSED } from '../../support/rabbitmq-cases.js';
import { filtc, scratch } from '../../support/scratch.js';

function findings(name, filter, options = {}) {
  const target = TARGETS[name];
  const analysis = analyse(filter, scopeOf({ dialect: target.dialect, ...options }));
  return diagnosticsAt(target, filter, analysis).filter(({ code }) => code.startsWith('target-'));
}

const finding = (severity, message) => ({ severity, message: expect.stringMatching(message) });
const check = (target, args, cwd) => filtc(['check', '--target', target, ...args], { cwd });

describe('RabbitMQ', () => {
  test.each(REFUSED)('refuses %o', (filter, message) => {
    expect(findings('rabbitmq', filter)).toMatchObject([finding('error', message)]);
  });

  test.each(DIFFERING)('differs on %o', (filter, message) => {
    expect(findings('rabbitmq', filter)).toMatchObject([finding('warning', message)]);
  });

  test.each(AGREEING)('has nothing against %o', (filter) => {
    expect(findings('rabbitmq', filter)).toEqual([]);
  });

  test.each([
    [true, 'true'],
    [{ azure: 'a = 1' }, 'azure'],
    [{ correlation: { subject: 'a' } }, 'correlation'],
    [{ eventBridge: { source: ['a'] } }, 'eventBridge'],
    [{ properties: { filterType: 'SqlFilter', sqlFilter: { sqlExpression: 'a = 1' } } }, 'azure'],
  ])('has no filter like %j', (filter, kind) => {
    expect(findings('rabbitmq', filter)).toMatchObject([finding('error', `kind \`${kind}\``)]);
  });

  test('the parameters in a structured filter are sent as their values', () => {
    const withValue = (p) => findings('rabbitmq', { sql: 'n = @p' }, { params: { p } });
    expect(withValue(4)).toEqual([]);
    expect(withValue(Infinity)).toMatchObject([finding('error', /INF and NAN/)]);
  });

  test('the command takes a structured filter as JSON', () => {
    expect(check('rabbitmq', ['{"applicationProperties":{"n":4}}'])).toMatchObject({
      status: 0,
      stderr: '',
    });
    expect(check('rabbitmq', ['{"properties":{"subject":null}}'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('error[target-refuses]'),
    });
  });

  test('a finding in a manifest stands at its entry', () => {
    const manifest = `filters:
  typed:
    properties:
      subject: paid
      contentType: '&p:text/'
  even:
    all:
      - a=1 and n % 2 = 0
`;
    const { status, stderr } = check('rabbitmq', ['f.yaml'], scratch({ 'f.yaml': manifest }));
    expect(stderr.match(/^f.yaml\S+ \S+/gm)).toEqual([
      'f.yaml:5:20: warning[target-differs]:',
      'f.yaml:8:17: warning[target-differs]:',
    ]);
    expect(status).toBe(0);
  });
});

describe('ActiveMQ', () => {
  test.each([
    ['JMSDeliveryTime > 0', /no header `JMSDeliveryTime`/],
    ["JMSXProducerTXID = 'a'", /value of its own/],
    ['JMSXGroupFirstForConsumer', /value of its own/],
    ['JMSExpiration = 0', /time to live/],
    ["JMSDestination = 'orders'", /queue:\/\//],
    ["JMSReplyTo IN ('replies')", /queue:\/\//],
    ["JMSMessageID = 'm1'", /`ID:m1`/],
    ["JMSMessageID LIKE 'order-%'", /`ID:m1`/],
    ["JMSMessageID IN ('ID:AMQP_NO_PREFIX:m1')", /`ID:m1`/],
    ["JMSCorrelationID = 'ID:AMQP_ULONG:42'", /no `ID:` added/],
    ['seconds * 1000L > 5', /overflow/],
    ['JMSTimestamp > 30 * 24 * 60 * 60 * 1000', /overflow/],
    ['5 < n', /byte or a short/],
    ['7 = n', /byte or a short/],
    ["NOT ('gold' = tier)", /absent value/],
    ["'gold' <> JMSType", /absent value/],
    ['x = y', /absent value/],
  ])('differs on %s', (filter, message) => {
    expect(findings('activemq', filter)).toMatchObject([finding('warning', message)]);
  });

  test.each([
    "JMSPriority > 4 AND JMSDeliveryMode = 'PERSISTENT' AND JMSXDeliveryCount = 1",
    "JMSPriority <> 4 AND 5 <> JMSPriority AND JMSType <> 'x' AND NOT JMSRedelivered",
    "'gold' = tier",
    'JMSPriority < JMSXGroupSeq',
    "JMSReplyTo IS NULL OR JMSReplyTo LIKE '%replies'",
    "JMSMessageID IN ('ID:m1', 'ID:AMQP_ULONG:42') OR JMSMessageID LIKE '%-7'",
    "JMSCorrelationID = 'req-9'",
    'n * 1000.0 > 5 AND JMSPriority * 2 > 5 AND JMSTimestamp * 2 > 60 * 1000',
  ])('has nothing against %s', (filter) => {
    expect(findings('activemq', filter)).toEqual([]);
  });
});

describe('a JMS header where there is none', () => {
  test.each([
    ['rabbitmq', 'JMSPriority > 4', 'Write `h.priority`.'],
    ['rabbitmq', 'JMSXDeliveryCount > 1', 'cannot read that field'],
    ['service-bus', 'JMSPriority > 4', 'cannot read that field'],
    ['service-bus', "JMSCorrelationID = 'a'", 'Write `sys.CorrelationId`.'],
  ])('%s: %s', (name, filter, hint) => {
    expect(findings(name, filter)).toMatchObject([
      { ...finding('warning', /has no header `JMS/), hint: expect.stringContaining(hint) },
    ]);
  });

  test.each(['rabbitmq', 'service-bus'])('%s: a property may have the name', (name) => {
    expect(findings(name, '[JMSPriority] > 4')).toEqual([]);
    expect(findings(name, 'JMSPriority > 4', { schema: { JMSPriority: 'number' } })).toEqual([]);
  });
});

describe('coerce', () => {
  const coerce = { qty: 'number' };
  const lacking = [finding('warning', /has no `coerce`.*`qty` as a number/)];

  test.each(['rabbitmq', 'activemq', 'service-bus'])('%s has none', (name) => {
    const { status, stderr } = check(name, ['--coerce', 'qty=number', 'qty > 1 AND qty < 9']);
    expect(stderr.match(/^warning.*/gm)).toEqual([expect.stringContaining('has no `coerce`')]);
    expect(status).toBe(0);
    expect(findings(name, 'weight > 1', { coerce })).toEqual([]);
  });

  test('it is found however the name is matched', () => {
    const options = { layout: 'headers', coerce: { QTY: 'number' } };
    expect(findings('service-bus', 'qty > 1', { coerce: options.coerce })).toMatchObject(lacking);
    expect(findings('rabbitmq', 'qty > 1', options)).toMatchObject(lacking);
  });

  test('it is found inside a structured filter', () => {
    for (const filter of [{ applicationProperties: { qty: 1 } }, { all: ['qty > 1'] }])
      expect(findings('rabbitmq', filter, { coerce })).toMatchObject(lacking);
    expect(findings('service-bus', { azure: 'qty > 1' }, { coerce })).toMatchObject(lacking);
  });

  test('it does not bear on EXISTS', () => {
    expect(findings('service-bus', 'EXISTS(qty)', { coerce })).toEqual([]);
  });
});
