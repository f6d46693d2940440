// Tests the rules of a Service Bus topic without the service or its emulator.
import type { ServiceBusMessage } from '@azure/service-bus';
import { FilterIndex } from 'filtc';
import { expect, test } from 'vitest';

const subscriptions = new FilterIndex({ dialect: 'azure', layout: 'service-bus' });
subscriptions.add('billing', "sys.Label = 'order.paid' AND Amount >= 100");
subscriptions.add('europe', "region LIKE 'eu-%'");
subscriptions.add('refunds', { correlation: { subject: 'order.refunded' } });

const receiversOf = (message: ServiceBusMessage) => subscriptions.match(message).sort();

test('a large payment from Europe goes to billing and to europe', () => {
  const applicationProperties = { amount: 250, region: 'eu-west' };
  expect(receiversOf({ body: '', subject: 'order.paid', applicationProperties })).toEqual([
    'billing',
    'europe',
  ]);
});

test('a payment without an amount goes nowhere', () => {
  expect(receiversOf({ body: '', subject: 'order.paid' })).toEqual([]);
});

test('a refund goes to refunds', () => {
  expect(receiversOf({ body: '', subject: 'order.refunded' })).toEqual(['refunds']);
});
