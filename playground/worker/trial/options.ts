/** The page's options, as those of `compile`. */
import {
  fromJsonText,
  isJsonObject,
  oneOf,
  quote,
  scopeOf,
  withFloatsOf,
  type CompileOptions,
} from '../../../compiler/exports/for-tools.js';
import { isPatternForm } from '../../state/pattern-forms.js';
import type { OptionField, Setup } from '../../state/state.js';
import { inPageWords } from './page-words.js';

export type OptionProblems = Partial<Record<OptionField, string>>;

const FIELDS: readonly OptionField[] = ['more', 'params', 'schema'];

const MORE_OPTIONS = ['coerce', 'layout', 'limits'];

/** A field with a problem is left out. */
export function optionsOf(setup: Omit<Setup, 'filter'>): {
  options: CompileOptions;
  problems: OptionProblems;
} {
  const { dialect, layout } = setup;
  let options: CompileOptions = { dialect: isPatternForm(dialect) ? 'event' : dialect, layout };
  const problems: OptionProblems = {};
  for (const field of FIELDS.filter((each) => setup[each].trim() !== '')) {
    try {
      const next = { ...options, ...optionsIn(field, setup[field].trim()) };
      scopeOf(next);
      options = next;
    } catch (error) {
      const { message } = error as Error;
      problems[field] =
        error instanceof SyntaxError ? `This is not JSON: ${message}` : inPageWords(message);
    }
  }
  return { options, problems };
}

/** Whether Other options put a layout in the place of the menu's. */
export function hasOwnLayout({ more }: Setup, problems: OptionProblems): boolean {
  return more.trim() !== '' && !problems.more && 'layout' in optionsIn('more', more.trim());
}

function optionsIn(field: OptionField, text: string): CompileOptions {
  const value = fromJsonText(text);
  if (!isJsonObject(value)) throw new TypeError('This must be a JSON object, in braces.');
  if (field !== 'more') return { [field]: field === 'params' ? withFloatsOf(text, value) : value };
  const stranger = Object.keys(value).find((name) => !MORE_OPTIONS.includes(name));
  if (stranger === undefined) return value;
  throw new TypeError(`There is no option ${quote(stranger)} here: use ${oneOf(MORE_OPTIONS)}.`);
}
