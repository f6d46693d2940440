import { once } from 'node:events';
import { connect } from 'node:net';
import rhea from 'rhea';
import frames from 'rhea/lib/frames.js';
import termini from 'rhea/lib/terminus.js';
import { until } from './client.js';

export const HEADER = Buffer.from('AMQP\x00\x01\x00\x00', 'latin1');
export const outcome = (kind, fields = {}) => rhea.message[kind](fields).described();

/** A client that writes each frame by hand, for what the standard allows and rhea's API cannot say. */
export async function connectByFrames(port, { open = {}, begin = {} } = {}) {
  const socket = connect(port, '127.0.0.1').on('error', () => {});
  const received = [];
  let [input, hasHeader, transfers, deliveries] = [Buffer.alloc(0), false, 0, 0];
  socket.on('data', (chunk) => {
    input = Buffer.concat([input, chunk]);
    if (!hasHeader && input.length >= 8) [input, hasHeader] = [input.subarray(8), true];
    while (input.length >= 8 && input.length >= input.readUInt32BE()) {
      const { size, performative, payload } = frames.read_frame(
        input.subarray(0, input.readUInt32BE()),
      );
      input = input.subarray(size);
      const kind = performative && String(performative.constructor).split('#')[0];
      if (kind) received.push(Object.assign(performative, { kind, payload, size }));
    }
  });
  const write = (kind, fields, payload) =>
    socket.write(frames.write_frame(frames.amqp_frame(0, frames[kind](fields), payload)));
  const windows = () => ({
    incoming_window: 2 ** 30,
    outgoing_window: 2 ** 30,
    next_outgoing_id: transfers,
  });
  const attach = (handle, role, source, target, fields) =>
    write('attach', {
      name: `link${handle}`,
      handle,
      role,
      source: termini.source(source).described(),
      target: termini.target(target).described(),
      ...fields,
    });
  const client = {
    socket,
    received,
    write,
    /** Removes and gives the first frame of this kind, once there is one. */
    async next(kind) {
      const index = () => received.findIndex((frame) => frame.kind === kind);
      await until(() => index() >= 0, 5000);
      return received.splice(index(), 1)[0];
    },
    receiveFrom: (handle, source, fields) => attach(handle, true, source, {}, fields),
    sendTo: (handle, address, fields) =>
      attach(handle, false, {}, { address }, { initial_delivery_count: 0, ...fields }),
    flow: (fields) => write('flow', { ...windows(), ...fields }),
    /** The first frame of a delivery, unless `delivery_id` is null. */
    transfer(handle, payload, fields = {}) {
      const first = fields.delivery_id !== null && {
        delivery_id: deliveries,
        delivery_tag: Buffer.from(String(deliveries++)),
        message_format: 0,
      };
      transfers++;
      write('transfer', { handle, ...first, ...fields }, payload);
    },
  };
  await once(socket, 'connect');
  socket.write(HEADER);
  write('open', { container_id: 'by-hand', ...open });
  write('begin', { ...windows(), ...begin });
  client.open = await client.next('open');
  await client.next('begin');
  return client;
}

/** Attaches and detaches a sender for each address, and gives the errors. */
export async function visit(peer, addresses) {
  const errors = [];
  for (let done = 0; done < addresses.length; done += 5000) {
    const batch = addresses.slice(done, done + 5000);
    peer.socket.cork();
    for (const [handle, address] of batch.entries()) {
      peer.sendTo(handle, address, { name: `link${done + handle}` });
      peer.write('detach', { handle, closed: true });
    }
    peer.socket.uncork();
    const detaches = () => peer.received.filter(({ kind }) => kind === 'detach');
    await until(() => detaches().length === batch.length);
    errors.push(...detaches().flatMap(({ error }) => error?.description ?? []));
    peer.received.length = 0;
  }
  return errors;
}
