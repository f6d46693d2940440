/** The filter in the editor, as the compiler reads it. */
import {
  examine,
  inOrder,
  isSql,
  patternInText,
  placedInJson,
  scopeOf,
  type Analysis,
  type CompileOptions,
  type Diagnostic,
  type Path,
  type Scope,
} from '../../../compiler/exports/for-tools.js';
import { isPatternForm, PATTERN_FORMS, type PatternForm } from '../../state/pattern-forms.js';
import { setupOf, type Setup } from '../../state/state.js';
import { optionsOf, type OptionProblems } from './options.js';
import { forPage } from './page-words.js';
import { remembering } from './remembering.js';

interface Source {
  readonly definition: unknown;
  /** From a path in the definition to that in the text. Undefined if the text is SQL. */
  readonly pathOf: ((path: Path) => Path) | undefined;
  /** Why the text is no single filter. */
  readonly refusal?: string;
}

export class Reading {
  readonly definition: unknown;
  readonly pathOf: Source['pathOf'];
  /** Undefined if the filter or an option has an error. */
  readonly analysis: Analysis | undefined;
  readonly diagnostics: Diagnostic[];

  constructor(
    readonly setup: Setup,
    readonly options: CompileOptions,
    readonly problems: OptionProblems,
    readonly scope: Scope = scopeOf(options),
  ) {
    const { filter, dialect } = setup;

    const source: Source = isPatternForm(dialect)
      ? patternSource(filter, dialect)
      : { definition: filter, pathOf: isSql(filter, this.scope) ? undefined : (path) => path };
    [this.definition, this.pathOf] = [source.definition, source.pathOf];
    const { analysis, diagnostics } = source.refusal
      ? { diagnostics: [refusalOf(source.refusal)] }
      : examine(this.definition, this.scope);
    this.analysis = Object.keys(problems).length === 0 ? analysis : undefined;
    this.diagnostics = this.placed(diagnostics);
  }

  /** In the page's words, with their spans in the editor's text, and in its order. */
  placed(diagnostics: Diagnostic[]): Diagnostic[] {
    const { pathOf, setup } = this;
    const worded = diagnostics.map((each) => forPage(each));
    if (pathOf === undefined) return inOrder(worded);
    const moved = worded.map(({ path, entryEdit, ...each }) => ({
      ...each,
      path: path && pathOf(path),
      entryEdit: entryEdit && { ...entryEdit, path: pathOf(entryEdit.path) },
    }));
    return inOrder(placedInJson(moved, setup.filter));
  }

  /** The same text under other options. */
  with(changes: CompileOptions): Reading {
    return new Reading(this.setup, { ...this.options, ...changes }, this.problems);
  }
}

/** It may also be in what AWS wraps it in, as for `--pattern`. */
function patternSource(text: string, form: PatternForm): Source {
  try {
    if (/^\s*['\w-]/.test(text))
      throw new Error(
        'A pattern is JSON, and starts with `{`. Put YAML or a whole template into Rule sets.',
      );
    const { definition, pathOf } = patternInText(text, PATTERN_FORMS[form].target);
    if (form !== 'bodyPolicy' || !('FilterPolicy' in definition)) return { definition, pathOf };
    const FilterPolicyScope = definition.FilterPolicyScope ?? 'MessageBody';
    return { definition: { ...definition, FilterPolicyScope }, pathOf };
  } catch (error) {
    return { definition: undefined, pathOf: (path) => path, refusal: (error as Error).message };
  }
}

function refusalOf(message: string): Diagnostic {
  const span = { start: 0, end: 0 };
  return {
    severity: 'error',
    code: 'bad-structure',
    message,
    hint: '',
    span,
    drawing: '',
    path: [],
  };
}

const readingOfJson = remembering((json: string) => {
  const setup = JSON.parse(json) as Setup;
  const { options, problems } = optionsOf(setup);
  return new Reading(setup, options, problems);
});

export function readingOf(setup: Setup): Reading {
  return readingOfJson(JSON.stringify(setupOf(setup)));
}
