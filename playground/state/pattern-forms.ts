/** The choices of dialect whose filters are patterns: for which service, and on which messages. */
export const PATTERN_FORMS = {
  pattern: { title: 'EventBridge pattern', target: 'eventbridge', layout: 'json' },
  policy: { title: 'SNS policy', target: 'sns', layout: 'sns' },
  bodyPolicy: { title: 'SNS policy on the body', target: 'sns', layout: 'sns' },
  criteria: { title: 'Lambda filter', target: 'lambda', layout: 'lambda' },
} as const;

export type PatternForm = keyof typeof PATTERN_FORMS;

export function isPatternForm(dialect: string): dialect is PatternForm {
  return Object.hasOwn(PATTERN_FORMS, dialect);
}
