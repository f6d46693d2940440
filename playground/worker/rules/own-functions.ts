/** A manifest may name a module of functions. The page runs no code that it is given. */
import type { FileRule, RuleFile } from '../../../compiler/exports/for-rule-files.js';
import { namesOf, someNode } from '../../../compiler/exports/for-tools.js';

function callersIn({ vendor, filters }: RuleFile): FileRule[] {
  if (vendor === undefined) return [];
  return filters.filter(({ analysis }) =>
    someNode(analysis.checked, ({ kind }) => kind === 'vendorCall'),
  );
}

/** Undefined if no rule calls one. */
export function noteOnOwnFunctions(file: RuleFile): string | undefined {
  const callers = callersIn(file);
  if (callers.length === 0) return undefined;
  return `This page runs no functions of your own, so the review leaves out ${namesOf(callers)}. The command \`filtc\` runs them.`;
}

/** What is found about the others stays true, and a gap is not claimed. */
export function withoutOwnFunctions(file: RuleFile): RuleFile {
  const callers = new Set(callersIn(file));
  if (callers.size === 0) return file;
  const undecidedPeers = Array.from(callers, ({ name }) => name);
  const others = file.filters.filter((rule) => !callers.has(rule));
  return { ...file, filters: others.map((rule) => ({ ...rule, undecidedPeers })) };
}

/** For work that needs every rule. */
export function refuseOwnFunctions(file: RuleFile): void {
  const callers = callersIn(file);
  if (callers.length > 0)
    throw new Error(
      `This needs the functions of your own in ${namesOf(callers)}, so use the command \`filtc\`.`,
    );
}
