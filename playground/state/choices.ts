/** The build runs this file and ships its values, so the page does not load the compiler for their names. */
import {
  DIALECTS as ALL_DIALECTS,
  LAYOUTS as ALL_LAYOUTS,
  type DialectName,
  type LayoutName,
} from '../../compiler/exports/for-tools.js';
import { PATTERN_FORMS, type PatternForm } from './pattern-forms.js';

export const DIALECTS = Object.fromEntries(
  Object.entries({ ...ALL_DIALECTS, ...PATTERN_FORMS }).map(([name, { title }]) => [name, title]),
) as Record<DialectName | PatternForm, string>;

export const LAYOUTS = Object.fromEntries(
  Object.keys(ALL_LAYOUTS).map((name) => [name, name]),
) as Record<LayoutName, string>;
