import type { Statement } from '../tree/action.js';
import { azure } from './azure.js';
import { print } from './print.js';

/** Canonical text, with the values of its parameters. */
export function printStatement({ target, value }: Statement): string {
  const name = azure.spellPlace(target, false);
  return value ? `SET ${name} = ${print(value, azure)}` : `REMOVE ${name}`;
}
