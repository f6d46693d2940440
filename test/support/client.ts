import { once } from 'node:events';
import rhea from 'rhea';
import { vi } from 'vitest';

export const until = (check, timeout = 30_000) => vi.waitUntil(check, { timeout, interval: 10 });

/** A rhea client, with promises. */
export async function connect(port, options = {}) {
  const container = rhea.create_container();
  container.on('disconnected', () => {});
  const connection = container.connect({ host: '127.0.0.1', port, reconnect: false, ...options });
  await once(connection, 'connection_open');

  /** Sends messages, or encoded ones, and gives their outcomes. */
  async function send(target, messages) {
    const sender = connection.open_sender({ target });
    const outcomes = [];
    for (const outcome of ['accepted', 'rejected', 'released'])
      sender.on(outcome, () => outcomes.push(outcome));
    for (const message of messages) {
      if (!sender.sendable()) await once(sender, 'sendable');
      if (Buffer.isBuffer(message)) sender.send(message, undefined, 0);
      else sender.send(message);
    }
    await until(() => outcomes.length === messages.length);
    sender.close();
    return outcomes;
  }

  /** Attaches, and collects what arrives. */
  async function receive(source, linkOptions = {}) {
    const receiver = connection.open_receiver({ source, ...linkOptions });
    const [messages, deliveries] = [[], []];
    receiver.on('receiver_error', () => {});
    receiver.on('message', ({ message, delivery }) => {
      messages.push(message);
      deliveries.push(delivery);
    });
    await once(receiver, 'receiver_open');
    return { receiver, messages, deliveries, bodies: () => messages.map(({ body }) => body) };
  }

  return { connection, send, receive, close: () => connection.close() };
}

/** Everything that a new link can get right now. */
export async function drainWith(client, source) {
  const { receiver, messages } = await client.receive(source, { credit_window: 0 });
  receiver.add_credit(5000);
  receiver.drain_credit();
  await once(receiver, 'receiver_drained');
  receiver.close();
  return messages;
}
