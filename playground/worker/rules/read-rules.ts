import type { RuleFile } from '../../../compiler/exports/for-rule-files.js';
import type { Diagnostic } from '../../../compiler/exports/for-tools.js';

export interface ReadRules {
  /** Undefined if there is an error, or no text. */
  readonly file: RuleFile | undefined;
  /** With their spans in the text. */
  readonly problems: readonly Diagnostic[];
  /** What is wrong elsewhere. */
  readonly troubles: readonly string[];
}
