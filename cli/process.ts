/** What the long-running commands take from their process. */
import { once } from 'node:events';

/** From the environment, because other users can read a command line. */
export function credentials(): { username: string; password: string } | undefined {
  const { FILTC_USERNAME: username, FILTC_PASSWORD: password } = process.env;
  if (!username !== !password)
    throw new Error('Set both FILTC_USERNAME and FILTC_PASSWORD, or neither.');
  return username && password ? { username, password } : undefined;
}

export function stopSignal(): Promise<unknown> {
  return Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);
}
