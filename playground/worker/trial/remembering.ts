/** Gives the last result again while the arguments are the same ones. */
export function remembering<Args extends readonly unknown[], Result>(
  work: (...args: Args) => Result,
): (...args: Args) => Result {
  let last: { args: Args; result: Result } | undefined;
  return (...args) => {
    if (last?.args.length !== args.length || last.args.some((each, at) => each !== args[at]))
      last = { args, result: work(...args) };
    return last.result;
  };
}
