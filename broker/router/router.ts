import { printable } from '../../compiler/diagnostics/quote.js';
import { connectionOptionsOf } from './broker-url.js';
import { backoff } from './forwarder.js';
import { Routes, type RouteSettings } from './routes.js';
import { Shift, type ShiftHost } from './shift.js';

export interface RouterOptions extends RouteSettings {
  readonly url: string;
  /** In place of any in the URL. */
  readonly credentials?: { readonly username: string; readonly password: string };
  readonly from: string;
  /** The most messages in flight. Default: 500. */
  readonly prefetch?: number;
  /** The most open links to destinations. Default: 128. */
  readonly maxLinks?: number;
  /** How often a destination is tried before a message is parked. Default: 5. */
  readonly attempts?: number;
  readonly log?: (line: string) => void;
}

export type RouterCounts = Record<
  'routed' | 'unmatched' | 'failed' | 'done' | 'retried' | 'parked' | 'inFlight',
  number
>;

export interface Router {
  /** Settles when it first consumes. */
  readonly ready: Promise<void>;
  /** Throws, and keeps the old routes, if the new ones are bad. */
  reload(settings: RouteSettings): void;
  stats(): RouterCounts;
  /** Finishes the messages in flight, for up to ten seconds, and disconnects. */
  close(): Promise<void>;
}

const [DRAIN_MILLISECONDS, QUIET_MILLISECONDS] = [10_000, 10_000];

/** After a connection that held so long, backoff starts afresh. */
const STEADY_MILLISECONDS = 5000;

/** Forwards each message of a queue to the destinations whose filters match it. Bad routes throw at once. */
export function route(options: RouterOptions): Router {
  const { from, prefetch = 500, maxLinks = 128, attempts = 5, log = console.log } = options;
  for (const [name, value] of Object.entries({ prefetch, maxLinks, attempts })) {
    if (!Number.isInteger(value) || value < 1)
      throw new TypeError(`${name} must be a whole number, 1 or more.`);
  }
  const connection = connectionOptionsOf(options.url, options.credentials);
  let routes = new Routes(options, from);
  const counts = { routed: 0, unmatched: 0, failed: 0, done: 0, retried: 0, parked: 0 };
  const quietUntil = new Map<string, number>();
  let failures = 0;
  let consumingSince = Infinity;
  let reconnecting: NodeJS.Timeout | undefined;
  let closing: Promise<void> | undefined;
  let isClosing = false;
  let markReady: () => void;
  const ready = new Promise<void>((resolve) => (markReady = resolve));

  const host: ShiftHost = {
    from,
    prefetch,
    maxLinks,
    attempts,
    isDestination: (address) => routes.isDestination(address),
    parkingPlaces: () => routes.parkingPlaces,
    count: (event) => void counts[event]++,
    destinationsOf(bytes) {
      const { kind, destinations } = routes.decide(bytes);
      counts[kind]++;
      return destinations;
    },
    complain(subject, line) {
      if (Date.now() < (quietUntil.get(subject) ?? 0)) return;
      quietUntil.set(subject, Date.now() + QUIET_MILLISECONDS);
      log(printable(line));
    },
    onConsuming() {
      log(`routing from ${from}`);
      consumingSince = Date.now();
      markReady();
    },
    onDone() {
      failures = 0;
      counts.done++;
    },
    onEnd(reason) {
      if (isClosing) return;
      if (Date.now() - consumingSince > STEADY_MILLISECONDS) failures = 0;
      consumingSince = Infinity;
      const pause = backoff(++failures);
      log(
        printable(
          `no connection to ${from} at ${connection.host}:${connection.port} (${reason}); trying again in ${pause} ms`,
        ),
      );
      reconnecting = setTimeout(() => (shift = new Shift(connection, host)), pause);
    },
  };
  let shift = new Shift(connection, host);

  return {
    ready,
    reload: (settings) => void (routes = new Routes(settings, from)),
    stats: () => ({ ...counts, inFlight: shift.inFlight }),
    close() {
      isClosing = true;
      clearTimeout(reconnecting);
      return (closing ??= shift.drain(DRAIN_MILLISECONDS));
    },
  };
}
