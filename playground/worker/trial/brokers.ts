/** What other brokers would do with the same text. */
import {
  AWS_TARGETS,
  diagnosticsAt,
  TARGETS,
  type Diagnostic,
  type Target,
} from '../../../compiler/exports/for-tools.js';
import { isPatternForm, PATTERN_FORMS } from '../../state/pattern-forms.js';
import type { Trial } from '../../state/state.js';
import { Run, runOf } from './run.js';

export interface BrokerReport {
  readonly name: string;
  readonly dialect: Target['dialect'];
  /** `unchecked` is for a form of filter that the broker does not take. */
  readonly stance: 'agrees' | 'differs' | 'refuses' | 'unchecked';
  readonly diagnostics: readonly Diagnostic[];
  /** The messages that match in the broker's dialect and not in the chosen one, or the other way round. */
  readonly changed?: { readonly count: number; readonly line: number };
}

/** Undefined if the filter has an error. */
export function compareBrokers(trial: Trial): BrokerReport[] | undefined {
  const run = runOf(trial);
  if (run.reading.analysis === undefined) return undefined;
  const { dialect, messages } = trial;
  const targets: Target[] = isPatternForm(dialect)
    ? [AWS_TARGETS[PATTERN_FORMS[dialect].target]]
    : Object.values(TARGETS);
  return targets.map((target) => reportOn(target, run, messages));
}

function reportOn(target: Target, run: Run, messages: string): BrokerReport {
  const { name, dialect } = target;
  const isReread = run.reading.pathOf === undefined && run.reading.options.dialect !== dialect;
  const reading = isReread ? run.reading.with({ dialect }) : run.reading;
  if (reading.analysis === undefined) {
    const diagnostics = reading.diagnostics.filter(({ severity }) => severity === 'error');
    return { name, dialect, stance: 'refuses', diagnostics };
  }
  const all = diagnosticsAt(target, reading.definition, reading.analysis);
  if (all === undefined) return { name, dialect, stance: 'unchecked', diagnostics: [] };
  const diagnostics = reading.placed(all.filter(({ code }) => code.startsWith('target-')));
  if (diagnostics.some(({ severity }) => severity === 'error'))
    return { name, dialect, stance: 'refuses', diagnostics };
  const changed = isReread ? changesBetween(run, new Run(reading, messages)) : undefined;
  const stance = changed || diagnostics.length > 0 ? 'differs' : 'agrees';
  return { name, dialect, stance, diagnostics, changed };
}

function changesBetween(ours: Run, theirs: Run): BrokerReport['changed'] {
  const changed = ours.entries.flatMap(({ line }, index) =>
    (ours.verdicts[index] === 'match') === (theirs.verdicts[index] === 'match') ? [] : line,
  );
  const [line] = changed;
  return line === undefined ? undefined : { count: changed.length, line };
}
