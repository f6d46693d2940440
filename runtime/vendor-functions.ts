import { fromHost, toHost } from './host-values.js';
import { Failure, INVALID_ARGUMENT, type Value } from './values.js';

/** A function that the host registers, for filters to call as `vendor:name(...)`. */
export type VendorFunction = (...args: never[]) => unknown;

export function callVendor(implementation: VendorFunction, args: readonly Value[]): Value {
  const failure = args.find((arg) => arg instanceof Failure);
  if (failure !== undefined) return failure;
  if (args.includes(null)) return null;
  try {
    return fromHost(implementation(...(args.map(toHost) as never[])));
  } catch {
    return INVALID_ARGUMENT;
  }
}
