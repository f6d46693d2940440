/** A worker, and the calls that wait for it. */
import type { AnswerOf, Call, Operation, Reply, RequestOf } from '../worker/operations.js';

interface Hooks {
  /** Once it aborts, the call never settles. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (fraction: number) => void;
}

interface Job extends Hooks {
  readonly call: Call;
  readonly resolve: (answer: never) => void;
  readonly reject: (error: Error) => void;
}

/** How long unwanted work may go on. To end it costs a new worker, and all that the old one has parsed. */
const GRACE_MILLISECONDS = 1000;

const NO_WORKER = 'The page could not start its worker. Is the server still running?';

export class Lane {
  private worker: Worker | undefined;
  private running: Job | undefined;
  private waiting: Job[] = [];

  call<Name extends Operation>(
    name: Name,
    request: RequestOf<Name>,
    hooks: Hooks = {},
  ): Promise<AnswerOf<Name>> {
    return new Promise((resolve, reject) => {
      const job = { ...hooks, call: { name, request }, resolve, reject };
      hooks.signal?.addEventListener('abort', () => this.abandon(job));
      this.waiting.push(job);
      this.advance();
    });
  }

  private advance(): void {
    if (this.running) return;
    this.running = this.waiting.shift();
    if (this.running) (this.worker ??= this.started()).postMessage(this.running.call);
  }

  private started(): Worker {
    const worker = new Worker(new URL('../worker/main.ts', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.receive(data);
    worker.onerror = () => {
      this.stopWorker();
      this.receive({ error: NO_WORKER });
    };
    return worker;
  }

  private receive(reply: Reply): void {
    const job = this.running?.signal?.aborted ? undefined : this.running;
    if ('progress' in reply) return job?.onProgress?.(reply.progress);
    if ('error' in reply) job?.reject(new Error(reply.error));
    else job?.resolve(reply.answer as never);
    this.running = undefined;
    this.advance();
  }

  private abandon(job: Job): void {
    this.waiting = this.waiting.filter((each) => each !== job);
    if (this.running !== job) return;
    setTimeout(() => {
      if (this.running !== job) return;
      this.stopWorker();
      this.running = undefined;
      this.advance();
    }, GRACE_MILLISECONDS);
  }

  private stopWorker(): void {
    this.worker?.terminate();
    this.worker = undefined;
  }
}

/** Each starts its worker at its first call. They are apart so that no long job holds up a short one. */
export const LANES = { messages: new Lane(), slow: new Lane() };

const EDITING = new Lane();

/** In characters. So few are tested in a moment, which spares the first load a second worker. */
const FEW_MESSAGES = 20_000;

export function editingLane(messages: string): Lane {
  return messages.length > FEW_MESSAGES ? EDITING : LANES.messages;
}
