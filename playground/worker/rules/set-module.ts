/** The rules, as the set that `filtc build` would write. */
import library from 'virtual:runtime-library';
import { setModule } from '../../../compiler/tools/module/page-module.js';
import type { RuleSource } from '../../state/state.js';
import { argumentFor, type Language, type Module } from '../trial/module.js';
import { runnableRules } from './runnable.js';

/** Undefined if the rules have an error. */
export async function setModuleOf(
  request: RuleSource & { language: Language },
): Promise<Module | undefined> {
  const file = runnableRules(request);
  if (file === undefined) return undefined;
  const forms = new Set(file.filters.map(({ analysis }) => argumentFor(analysis.scope.layout)));
  return {
    text: await setModule(file, library, request.language),
    takes: [...forms].join('; or '),
  };
}
