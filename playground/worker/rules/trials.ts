/** Rules and an example of the review, as the tester takes them. */
import type { DefinedFilter } from '../../../compiler/exports/for-rule-files.js';
import {
  canonicalText,
  paramsText,
  toJsonText,
  type CompileOptions,
} from '../../../compiler/exports/for-tools.js';
import { withPlainLineEnds, type Trial } from '../../state/state.js';

export type Junction = 'all' | 'any';

export function trialFor(
  rules: readonly DefinedFilter[],
  junction: Junction,
  options: CompileOptions,
  message: string,
): Trial {
  const { dialect = 'amqp', layout = 'rhea', params, schema, coerce, limits } = options;
  const isNamed = typeof layout === 'string';
  return {
    filter: withPlainLineEnds(joined(rules, junction)),
    dialect,
    layout: isNamed ? layout : 'flat',
    params: paramsText(params),
    schema: jsonOf(schema),
    more: jsonOf({ coerce, limits, layout: isNamed ? undefined : layout }),
    messages: message,
    displaced: '',
  };
}

function jsonOf(value: object = {}): string {
  const text = JSON.stringify(JSON.parse(toJsonText(value)), null, 2);
  return text === '{}' ? '' : text;
}

function joined(rules: readonly DefinedFilter[], junction: Junction): string {
  if (rules.some(({ analysis }) => analysis.plain !== undefined)) {
    const parts = rules.map(({ analysis: { plain, text, dialect } }) =>
      plain === undefined ? { [dialect.structuredKey]: text } : plain,
    );
    return jsonOf({ [junction]: parts });
  }
  // In brackets, a blank selector would be an error, and a comment would hide the closing one.
  const texts = rules.map(({ analysis }) =>
    /^\s*$|--/.test(analysis.text) ? canonicalText(analysis) : analysis.text.trim(),
  );
  if (texts.length === 1) return texts.join();
  return texts.map((text) => `(${text})`).join(junction === 'all' ? '\nAND ' : '\nOR ');
}
