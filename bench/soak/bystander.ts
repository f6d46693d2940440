/** A client that has nothing to do with the load. It has a process of its own, so only the broker delays it. */
import { keepVisiting } from './visit.js';

const PAUSE_MILLISECONDS = 20;

const roundTrips: number[] = [];

process.on('message', () => process.send?.(roundTrips, () => process.exit()));

await keepVisiting(
  Number(process.argv[2]),
  () => process.connected,
  async (visit) => {
    const sender = visit.connection.open_sender('bystander');
    const receiver = visit.connection.open_receiver('bystander');
    let [sentAt, round] = [0, 0];
    const send = (): void => {
      sentAt = performance.now();
      sender.send({ durable: true, body: `${visit.name} ${++round}` });
    };
    sender.once('sendable', send);
    receiver.on('message', ({ message }: { message: { body: unknown } }) => {
      // One from before the broker was killed is no round trip.
      if (message.body !== `${visit.name} ${round}`) return;
      roundTrips.push(performance.now() - sentAt);
      setTimeout(send, PAUSE_MILLISECONDS);
    });
    await visit.stay(Infinity);
  },
);
