import { useEffect, useState } from 'preact/hooks';
import type { AnswerOf, Operation, RequestOf } from '../worker/operations.js';
import type { Lane } from './lane.js';

export interface Answered<Name extends Operation> {
  /** The latest, which stays until the next one comes. */
  readonly answer?: AnswerOf<Name>;
  readonly error?: string;
  /** Whether those are of an earlier request. */
  readonly isStale: boolean;
  readonly progress?: number;
}

/** Asks again whenever a field of the request changes, after `delay` milliseconds of quiet. */
export function useAnswer<Name extends Operation>(
  lane: Lane,
  name: Name,
  request: RequestOf<Name>,
  delay = 0,
): Answered<Name> {
  const fields: unknown[] = Object.values(request);
  const [last, setLast] = useState<Omit<Answered<Name>, 'isStale'> & { fields?: unknown[] }>({});
  useEffect(() => {
    const controller = new AbortController();
    const onProgress = (progress: number): void => setLast((old) => ({ ...old, progress }));
    const ask = (): void =>
      void lane.call(name, request, { signal: controller.signal, onProgress }).then(
        (answer) => setLast({ answer, fields }),
        ({ message }: Error) => setLast({ error: message, fields }),
      );
    const timer = setTimeout(ask, last.fields ? delay : 0);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, fields);
  return { ...last, isStale: !last.fields?.every((field, at) => field === fields[at]) };
}
