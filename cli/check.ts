import { ConfigError, formatFinding, type Finding } from '../compiler/exports/for-rule-files.js';
import {
  analyse,
  AWS_TARGETS,
  canonicalText,
  choose,
  diagnosticsAt,
  FilterError,
  formatDiagnostic,
  impliedTarget,
  listingOf,
  scopeOf,
  TARGETS,
  warningsOf,
  type Diagnostic,
  type Target,
} from '../compiler/exports/for-tools.js';
import { EXIT } from './terminal/exit.js';
import { definitionOf, refuseFilterFlags, type FilterFlags } from './filter-flags.js';
import { formatted, noteOf, type ReportFlags } from './report.js';
import { write } from './terminal/output.js';
import { readRuleFile } from './rule-file.js';
import { namesFile } from './subject.js';

interface Flags extends FilterFlags, ReportFlags {
  readonly code?: boolean;
}

interface Verdict {
  readonly diagnostics: readonly (Diagnostic | Finding)[];
  /** What to show for a subject without errors. */
  readonly summary?: string;
}

export async function run(subject: string, flags: Flags): Promise<number> {
  const { diagnostics, summary } = await judge(subject, flags);
  const isValid = diagnostics.every(({ severity }) => severity !== 'error');
  if (flags.json) {
    const code = flags.code && isValid ? summary : undefined;
    console.log(JSON.stringify({ valid: isValid, diagnostics, code }, withoutEdits, 2));
  } else if (flags.format && flags.format !== 'text') {
    const report = { notes: diagnostics.map(noteOf), summary: isValid ? (summary ?? '') : '' };
    await write(formatted([report], flags.format));
  } else {
    for (const each of diagnostics)
      console.error('file' in each ? formatFinding(each) : formatDiagnostic(each));
    if (isValid) console.log(summary);
  }
  return isValid ? EXIT.success : EXIT.no;
}

/** They are for an editor that holds the text. */
function withoutEdits(key: string, value: unknown): unknown {
  return ['edit', 'entryEdit', 'fileEdit'].includes(key) ? undefined : value;
}

async function judge(subject: string, flags: Flags): Promise<Verdict> {
  try {
    const target =
      flags.target === undefined
        ? undefined
        : choose<Target>('target', { ...TARGETS, ...AWS_TARGETS }, flags.target);
    const isFile = !flags.pattern && namesFile(subject);
    return isFile ? checkFile(subject, flags, target) : await checkFilter(subject, flags, target);
  } catch (error) {
    if (error instanceof FilterError) return { diagnostics: error.diagnostics };
    if (error instanceof ConfigError) return { diagnostics: error.findings };
    throw error;
  }
}

async function checkFilter(argument: string, flags: Flags, named?: Target): Promise<Verdict> {
  const { definition, options } = await definitionOf(argument, {
    ...flags,
    dialect: flags.dialect ?? named?.dialect,
  });
  const analysis = analyse(definition, scopeOf(options));
  const summary = flags.code ? listingOf(analysis) : canonicalText(analysis);
  const target = named ?? impliedTarget(analysis);
  if (target === undefined) return { diagnostics: warningsOf(analysis), summary };
  const diagnostics = diagnosticsAt(target, definition, analysis);
  if (diagnostics === undefined)
    throw new Error(`${target.name} is checked on text of the ${target.dialect} dialect.`);
  return { diagnostics: [...diagnostics, ...(target.ofOwnParameters?.(analysis) ?? [])], summary };
}

function checkFile(path: string, flags: Flags, target?: Target): Verdict {
  refuseFilterFlags(flags, path);
  const { noun, filters: all, warnings } = readRuleFile(path, flags.param, target);
  const filters = all.filter(({ isImplied }) => !isImplied);
  if (noun === 'route' && (target ?? flags.code))
    throw new Error('--target and --code take a filter or a manifest, not a routes file.');
  const summary = flags.code
    ? filters.map(({ name, analysis }) => `// ${name}\n${listingOf(analysis)}`).join('\n\n')
    : `${path}: ${filters.length} ${noun}${filters.length === 1 ? '' : 's'}, no errors`;
  return { diagnostics: warnings, summary };
}
