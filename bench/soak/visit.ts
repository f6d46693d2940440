import type { Socket } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';
import rhea, { type Connection } from 'rhea';

/** One connection of a client. */
export class Visit {
  isOver = false;
  readonly connection: Connection;

  constructor(
    port: number,
    readonly name: string,
  ) {
    this.connection = rhea
      .create_container({ id: name })
      .connect({ host: '127.0.0.1', port, reconnect: false, tcp_no_delay: true } as never);
    for (const event of ['disconnected', 'connection_close', 'receiver_close', 'error'])
      this.connection.on(event, () => (this.isOver = true));
  }

  get socket(): Socket {
    return (this.connection as unknown as { socket: Socket }).socket;
  }

  /** Goes without a word, as if its process had died. */
  die(): void {
    this.socket.destroy(new Error('gone'));
  }

  /** Pauses for so long, or until the connection is lost. */
  async stay(milliseconds: number): Promise<void> {
    const until = performance.now() + milliseconds;
    while (!this.isOver && performance.now() < until)
      await pause(Math.min(50, until - performance.now()));
  }
}

let visits = 0;

/** Connects again and again while `goesOn`. */
export async function keepVisiting(
  port: number,
  goesOn: () => boolean,
  work: (visit: Visit) => Promise<void>,
): Promise<void> {
  while (goesOn()) {
    const visit = new Visit(port, `soak-${process.pid}-${visits++}`);
    await work(visit);
    visit.die();
    await pause(100);
  }
}
