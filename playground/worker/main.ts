/** A worker's entry. It answers one call at a time, and only keeps what it could work out again. */
import { type Call, OPERATIONS, type Progress, type Reply } from './operations.js';

const PROGRESS_MILLISECONDS = 100;

const reply = (message: Reply): void => postMessage(message);

async function answer({ name, request }: Call): Promise<void> {
  let due = performance.now() + PROGRESS_MILLISECONDS;
  const progress: Progress = (fraction) => {
    if (performance.now() < due) return;
    due = performance.now() + PROGRESS_MILLISECONDS;
    reply({ progress: fraction });
  };
  try {
    reply({ answer: await OPERATIONS[name](request as never, progress) });
  } catch (error) {
    reply({ error: error instanceof Error ? error.message : String(error) });
  }
}

addEventListener('message', ({ data }: MessageEvent<Call>) => void answer(data));
