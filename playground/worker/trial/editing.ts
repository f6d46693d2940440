/** What the filter's editor asks at each key. */
import {
  complete,
  completePattern,
  lexemesOf,
  scopeOf,
  type Completion,
  type Diagnostic,
  type JsonSchema,
  type Lexeme,
} from '../../../compiler/exports/for-tools.js';
import { isPatternForm } from '../../state/pattern-forms.js';
import type { Setup } from '../../state/state.js';
import { hasOwnLayout, optionsOf, type OptionProblems } from './options.js';
import { readingOf } from './reading.js';

export interface Checked {
  readonly diagnostics: readonly Diagnostic[];
  readonly problems: OptionProblems;
  readonly ownLayout: string | undefined;
  /** Undefined if the text is JSON. */
  readonly lexemes: readonly Lexeme[] | undefined;
}

/** Nobody reads further, and the page would take long to paint it. */
const MOST_HIGHLIGHTED = 20_000;

export function check(setup: Setup): Checked {
  const { diagnostics, problems, pathOf, scope } = readingOf(setup);
  const lexemes = pathOf
    ? undefined
    : lexemesOf(setup.filter.slice(0, MOST_HIGHLIGHTED), scope.dialect);
  const ownLayout = hasOwnLayout(setup, problems) ? scope.layout.name : undefined;
  return { diagnostics, problems, ownLayout, lexemes };
}

interface OfferRequest extends Setup {
  readonly offset: number;
  /** The fields that the messages have. They are offered if there is no schema. */
  readonly seen: JsonSchema | undefined;
}

export function offer(request: OfferRequest): Completion[] {
  const { filter, offset, dialect, seen } = request;
  const given = optionsOf(request).options;
  const options = { ...given, schema: given.schema ?? seen };
  return isPatternForm(dialect)
    ? completePattern(filter, offset, scopeOf(options), dialect === 'bodyPolicy' ? ['body'] : [])
    : complete(filter, offset, options);
}
