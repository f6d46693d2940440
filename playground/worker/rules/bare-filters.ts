/** Rules that are only filters, one a line. */
import type { FileRule } from '../../../compiler/exports/for-rule-files.js';
import {
  isJsonText,
  scopeOf,
  type Diagnostic,
  type FilterDefinition,
} from '../../../compiler/exports/for-tools.js';
import { isPatternForm } from '../../state/pattern-forms.js';
import type { RuleSource } from '../../state/state.js';
import { optionsOf } from '../trial/options.js';
import { Reading } from '../trial/reading.js';
import { shifted, shiftedEdit } from './places.js';
import type { ReadRules } from './read-rules.js';

/** A line that only YAML, or JSON over several lines, would have. */
const OF_A_FILE =
  /^\s*(["']?[\w$:.-]+["']?\s*:(\s|$)|---|- |```|\/[/*]|\[\s*([{\]]|$)|\{(?!.*\}\s*$))/;

const isFilter = (line: string): boolean => !/^\s*(#|$)/.test(line);

export function areBareFilters(text: string): boolean {
  const lines = text.split('\n').filter(isFilter);
  // One object is a whole file.
  if (lines.length === 0 || (lines.length === 1 && isJsonText(lines.join()))) return false;
  return !lines.some((line) => OF_A_FILE.test(line));
}

export function bareFiltersIn(source: RuleSource): ReadRules {
  const setup = {
    dialect: source.ruleDialect,
    layout: source.ruleLayout,
    params: source.values,
    schema: '',
    more: '',
  };
  const { options, problems: ofOptions } = optionsOf(setup);
  const [filters, problems]: [FileRule[], Diagnostic[]] = [[], []];
  const scope = scopeOf(options);
  let start = 0;
  for (const [at, filter] of source.rules.split('\n').entries()) {
    const dialect = isPatternForm(setup.dialect) && !isJsonText(filter) ? 'event' : setup.dialect;
    if (isFilter(filter)) {
      const { analysis, definition, diagnostics } = new Reading(
        { ...setup, filter, dialect },
        options,
        ofOptions,
        scope,
      );
      problems.push(
        ...diagnostics.map((each) => ({
          ...each,
          span: shifted(each.span, start),
          edit: shiftedEdit(each.edit, start),
        })),
      );
      const place = { file: '', line: at + 1, column: 1 };
      if (analysis)
        filters.push({
          name: `line ${at + 1}`,
          source: definition as FilterDefinition,
          analysis,
          ...place,
        });
    }
    start += filter.length + 1;
  }
  const troubles = Object.values(ofOptions).map((problem) => `Under Parameters: ${problem}`);
  const hasError = troubles.length > 0 || problems.some(({ severity }) => severity === 'error');
  const file = { path: '', noun: 'filter', options, scope, filters, warnings: [] } as const;
  return { file: hasError ? undefined : file, problems, troubles };
}
