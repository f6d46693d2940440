import { js } from '../../back/emit/code.js';

export type Predicate<Message> = (message: Message) => unknown;

let loops = 0;

/**
 * A job that counts the messages that match, or whose `part` does. Each job gets a loop of its own,
 * as a shared call site would slow the later ones.
 */
export function countMatches(
  predicate: Predicate<never>,
  messages: readonly unknown[],
  part?: string,
): () => number {
  const argument = part === undefined ? js`messages[index]` : js`messages[index][${part}]`;
  const loop = `return function loop${++loops}() {
    let count = 0;
    for (let index = 0; index < messages.length; index++) if (predicate(${argument.text}) === true) count++;
    return count;
  };`;
  const factory = new Function('predicate', 'messages', loop) as (
    ...args: unknown[]
  ) => () => number;
  return factory(predicate, messages);
}
