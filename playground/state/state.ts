/** All that the page remembers. Links hold it, so a field or a choice may be added but never changed. */
import type { LayoutName } from '../../compiler/exports/for-tools.js';
import type { DIALECTS } from './choices.js';

export const VIEWS = { tester: 'Tester', rules: 'Rule sets' };

export const TABS = {
  why: 'Why',
  folded: 'Folded',
  code: 'Code',
  brokers: 'Other brokers',
  race: 'Race',
};

export const RULE_TABS = {
  review: 'Review',
  deliveries: 'Messages',
  code: 'Code',
  compare: 'Compare',
};

/** The options that are typed as JSON. */
export type OptionField = 'params' | 'schema' | 'more';

/** A filter, and how to read it. */
export interface Setup extends Readonly<Record<OptionField, string>> {
  readonly filter: string;
  readonly dialect: keyof typeof DIALECTS;
  readonly layout: LayoutName;
}

/** A filter with the messages to try it on. */
export interface Trial extends Setup {
  readonly messages: string;
  /** The layout that comes back with another dialect, as this one has put its own in its place. */
  readonly displaced: LayoutName | '';
}

/** A set of rules, and what it is tried with. */
export interface RuleWork {
  readonly rules: string;
  /** For a template: lines of `name=value`, or ARM's parameters file. For bare filters: a JSON object. */
  readonly values: string;
  /** The files that the rules refer to, as `textOfSchemas` writes them. */
  readonly schemas: string;
  /** How bare filters are read. */
  readonly ruleDialect: Setup['dialect'];
  readonly ruleLayout: LayoutName;
  readonly olderRules: string;
  readonly olderSchemas: string;
  readonly ruleMessages: string;
}

/** All that bears on how the rules are read. */
export type RuleSource = Omit<RuleWork, 'olderRules' | 'olderSchemas' | 'ruleMessages'>;

export interface State extends Trial, RuleWork {
  readonly ruleTab: keyof typeof RULE_TABS;
  readonly view: keyof typeof VIEWS;
  readonly tab: keyof typeof TABS;
  /** The index of the message that is explained. */
  readonly chosen: number;
}

export const BLANK_TRIAL: Trial = {
  filter: '',
  dialect: 'amqp',
  layout: 'flat',
  params: '',
  schema: '',
  more: '',
  messages: '',
  displaced: '',
};

export const BLANK_RULES: RuleWork = {
  rules: '',
  values: '',
  schemas: '',
  ruleDialect: 'amqp',
  ruleLayout: 'flat',
  olderRules: '',
  olderSchemas: '',
  ruleMessages: '',
};

export const BLANK: State = {
  ...BLANK_TRIAL,
  ...BLANK_RULES,
  view: 'tester',
  tab: 'why',
  ruleTab: 'review',
  chosen: 0,
};

/** What a user types or opens, by the names that a notice gives them. */
export const TEXTS = {
  filter: 'the filter',
  params: 'the parameters',
  schema: 'the schema',
  more: 'the other options',
  messages: 'the messages',
  rules: 'the rules',
  values: 'the values for the template',
  schemas: 'the schemas of the rules',
  olderRules: 'the older rules',
  olderSchemas: 'the schemas of the older rules',
  ruleMessages: 'the messages for the rules',
} satisfies Partial<Record<keyof State, string>>;

export type TextField = keyof typeof TEXTS;

export function textsIn(values: Partial<State>): [name: TextField, text: string][] {
  return Object.entries(values).filter((entry): entry is [TextField, string] =>
    Object.hasOwn(TEXTS, entry[0]),
  );
}

/** Of the messages or the rules, in characters. */
export const LONGEST_TEXT = 32_000_000;

export function setupOf({ filter, dialect, layout, params, schema, more }: Setup): Setup {
  return { filter, dialect, layout, params, schema, more };
}

export function trialOf(trial: Trial): Trial {
  return { ...setupOf(trial), messages: trial.messages, displaced: '' };
}

export function ruleSourceOf(source: RuleSource): RuleSource {
  const { rules, values, schemas, ruleDialect, ruleLayout } = source;
  return { rules, values, schemas, ruleDialect, ruleLayout };
}

export function olderSourceOf(work: Omit<RuleWork, 'ruleMessages'>): RuleSource {
  return ruleSourceOf({ ...work, rules: work.olderRules, schemas: work.olderSchemas });
}

/** As the editors hold text. Spans would be off otherwise. */
export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
