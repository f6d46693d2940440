import { MemoryStore } from '../../broker/stores/memory-store.js';

/**
 * A store as a user might write it, with only the members of `MessageStore`. It holds a message from the
 * moment of `append`, and its promises settle when the test says: `pending` has `{ succeed, fail }` for each.
 */
export function manualStore() {
  const [inner, pending] = [new MemoryStore(), []];
  const store = {
    firstFreeSequence: 0,
    get count() {
      return inner.count;
    },
    append(message) {
      inner.append(message);
      return new Promise((succeed, reject) => {
        const fail = () => {
          inner.remove(message);
          reject(new Error('refused'));
        };
        pending.push({ succeed, fail });
      });
    },
    replace: (before, after) => inner.replace(before, after),
    remove: (message) => inner.remove(message),
    get: (sequence) => inner.get(sequence),
    scan: (from, visit) => inner.scan(from, visit),
  };
  return { store, pending };
}

/** Its promises settle in random order. If `mayFail`, appends also reject, throw, or need no promise. */
export function shuffledStore(random, mayFail) {
  const { store, pending } = manualStore();
  const { append } = store;
  const settleOne = () => {
    if (random.below(2) === 0) return setImmediate(settleOne);
    const [{ succeed, fail }] = pending.splice(random.below(pending.length), 1);
    return mayFail && random.below(6) === 0 ? fail() : succeed();
  };
  store.append = (message) => {
    const choice = mayFail ? random.below(10) : undefined;
    if (choice === 0) throw new Error('refused');
    const storing = append(message);
    if (choice === 1) return pending.pop().succeed();
    setImmediate(settleOne);
    return storing;
  };
  return store;
}

/** Wraps a store, so that some appends are rejected without reaching it. */
export function refusingSome(random, store) {
  const append = store.append.bind(store);
  store.append = (message) =>
    random.below(6) === 0 ? Promise.reject(new Error('refused')) : append(message);
  return store;
}
