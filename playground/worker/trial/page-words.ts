/** The compiler speaks of options and flags. The page has menus and fields for them. */
import {
  DIALECTS,
  withoutPath,
  type Diagnostic,
  type DialectName,
} from '../../../compiler/exports/for-tools.js';

type Rewording = readonly [pattern: RegExp, replacement: (...groups: string[]) => string];

const NAMES = Object.keys(DIALECTS).join('|');
const VALUES = '“Values for a template”';

const FLAGS: readonly Rewording[] = [
  [
    /^For (?:an EventBridge pattern|a file that holds one pattern).* --pattern\.$/,
    () => 'For a pattern, choose the dialect EventBridge pattern.',
  ],
  [/For a template, leave --pattern out\./, () => 'Put a template into Rule sets.'],
  [/, or write `--schema [^`]*`/, () => ''],
  [/ with -p NAME=VALUE(?:, or -p FILE)?\./, () => ` as \`NAME=VALUE\`, under ${VALUES}.`],
  [/^Give the template, and this file with -p FILE\./, () => `Put it under ${VALUES}.`],
  [
    / Give (-p .*)\.$/,
    (flags) => ` Give ${flags.replace(/-p '(.*?=…)'/g, '`$1`')} under ${VALUES}.`,
  ],
  [/^--param is for .*/, () => `These rules are no template, so leave ${VALUES} empty.`],
];

const OPTIONS: readonly Rewording[] = [
  [/^Give it one in `params`/, () => 'Give it one under Parameters'],
  [/^The host can register it in `functions`\./, () => 'This page runs no functions of your own.'],
  [
    /`coerce: \{ '?(.*?)'?: '(\w+)' \}`/,
    (name, type) => `\`{"coerce": {"${name}": "${type}"}}\` under Other options`,
  ],
  [/`limits\.(\w+)`/, (name) => `\`limits.${name}\` under Other options`],
  [
    / To leave it unset, leave it out or write undefined\./,
    () => ' Leave it out if it is not meant.',
  ],
  [
    new RegExp(
      `(?<= )(${NAMES})(?= dialect| and \\w+ dialects| has\\. | can write as)|(?<=^In )(${NAMES})(?=, )`,
      'g',
    ),
    (name, atStart) => DIALECTS[(name ?? atStart) as DialectName].title,
  ],
];

function reworded(text: string, rewordings: readonly Rewording[]): string {
  return rewordings.reduce(
    (result, [pattern, replacement]) =>
      result.replace(pattern, (_, ...groups: string[]) => replacement(...groups)),
    text,
  );
}

export function inPageWords(text: string): string {
  return reworded(text, [...FLAGS, ...OPTIONS]);
}

/** A file of rules has the options under their own names. */
export function withoutFlags(text: string): string {
  return reworded(text, FLAGS).replace(
    /^For a pattern, choose/,
    'To try one pattern, put it into the tester, with',
  );
}

/** Its place is shown, so it need not say its path, which starts with a key that nobody typed. */
export function forPage<Found extends Diagnostic>(diagnostic: Found, reword = inPageWords): Found {
  return { ...diagnostic, message: reword(withoutPath(diagnostic)), hint: reword(diagnostic.hint) };
}
