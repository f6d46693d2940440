/** Turns a structured filter into the typed tree that SQL gives, so that it folds, emits and indexes alike. */
import { renaming } from '../../diagnostics/edit.js';
import { suggested } from '../../diagnostics/nearest.js';
import { oneOf, quote } from '../../diagnostics/quote.js';
import { DIALECTS } from '../../dialects/index.js';
import { type Condition, constant } from '../../tree/expression.js';
import { NO_SPAN } from '../../tree/span.js';
import { lowerDirect, lowerHeaders, lowerTopic } from './bindings.js';
import { correlationIn, lowerCorrelation } from './correlation.js';
import { PROPERTY_FILTER_SECTIONS } from './definition.js';
import { lowerCriteria } from './lambda-criteria.js';
import { BROKEN, junction, located, type Lowered, negation } from './lowered.js';
import type { PartContext } from './part-context.js';
import { lowerEventPattern } from './pattern.js';
import { lowerPropertyFilter } from './property-filters.js';
import { lowerRule } from './rule.js';
import { isRule, TELLING_KEYS } from './rule-forms.js';
import { lowerPolicy, POLICY_KEYS } from './sns-policy.js';
import { lowerText } from './text.js';

type Lowering = (body: unknown, context: PartContext) => Lowered;

const KINDS = new Map<string, Lowering>([
  ['all', group((operands) => junction('and', operands))],
  ['any', group((operands) => junction('or', operands))],
  ['not', group((operands) => negation(junction('or', operands)))],
  ...Object.values(DIALECTS).map((dialect): [string, Lowering] => [
    dialect.structuredKey,
    textual((text, context) => lowerText(text, dialect, context)),
  ]),
  ...Object.entries(PROPERTY_FILTER_SECTIONS).map(([kind, section]): [string, Lowering] => [
    kind,
    (body, context) => lowerPropertyFilter(section, body, context),
  ]),
  ['direct', textual(lowerDirect)],
  ['topic', textual(lowerTopic)],
  ['headers', lowerHeaders],
  ['eventBridge', lowerEventPattern],
  ['FilterCriteria', lowerCriteria],
  ['correlation', (value, context) => lowerCorrelation(correlationIn({ value, context }))],
]);

/** The kinds whose keys a Service Bus rule has too. */
const SHARED_WITH_RULES = ['properties', 'applicationProperties'];

const SHAPE = `A filter is text, true, false, a Service Bus rule, an SNS \`FilterPolicy\`, or an object with one of the keys ${oneOf([...KINDS.keys()])}.`;

export function lower(definition: unknown, context: PartContext): Lowered {
  if (typeof definition === 'boolean')
    return { condition: constant(definition, NO_SPAN), plain: definition };
  if (typeof definition === 'string') {
    const { dialect } = context.scope;
    context.spend(definition.length);
    const { condition, plain } = lowerText(definition, dialect, context);
    return { condition, plain: { [dialect.structuredKey]: plain } };
  }
  const entries = context.entriesOf(definition, SHAPE);
  if (entries === undefined) return BROKEN;
  if (entries.some(([key]) => POLICY_KEYS.includes(key))) return lowerPolicy(definition, context);
  const namesAKind = entries.some(([key]) => KINDS.has(key) && !SHARED_WITH_RULES.includes(key));
  if (!namesAKind && isRule(definition)) return lowerRule({ value: definition, context });
  const [entry, ...more] = entries;
  if (entry === undefined || more.length > 0) {
    const hint =
      patternHint(entries) ?? (entry ? 'To demand several things, write { all: [ … ] }.' : SHAPE);
    return context.error('bad-structure', `A filter has one key, not ${entries.length}.`, hint);
  }
  const [kind, body] = entry;
  const lowering = KINDS.get(kind);
  if (lowering === undefined) {
    const advice = suggested(
      kind,
      [...KINDS.keys(), ...POLICY_KEYS, ...TELLING_KEYS],
      patternHint(entries) ?? SHAPE,
      (meant) => renaming([...context.path, kind], meant),
    );
    return context
      .at(kind)
      .error('bad-structure', `There is no filter of the kind ${quote(kind)}.`, advice);
  }
  const here = context.at(kind);
  const { condition, plain } = located(lowering(body, here), here);
  return { condition, plain: { [kind]: plain } };
}

function patternHint(entries: readonly (readonly [string, unknown])[]): string | undefined {
  if (entries.some(([key]) => key === 'Filters'))
    return "For Lambda's filters, write { FilterCriteria: { Filters } }.";
  const hasTests = entries.some(([key, body]) => key === 'detail' || Array.isArray(body));
  return hasTests && !entries.some(([key]) => KINDS.has(key))
    ? 'For an EventBridge pattern, write { eventBridge: pattern }, or give a command --pattern.'
    : undefined;
}

function group(combine: (operands: Condition[]) => Condition): Lowering {
  return (body, context) => {
    if (!Array.isArray(body) || body.length === 0) {
      return context.error(
        'bad-structure',
        'A group is a list of one filter or more.',
        'Write [ filter, … ].',
      );
    }
    const members = Array.from(body, (member, index) => lower(member, context.at(index, 1)));
    return {
      condition: combine(members.map(({ condition }) => condition)),
      plain: members.map(({ plain }) => plain),
    };
  };
}

function textual(lowering: (text: string, context: PartContext) => Lowered): Lowering {
  return (body, context) => {
    if (typeof body !== 'string')
      return context.error('bad-structure', 'Expected a string.', 'Put it in quotes.');
    context.spend(body.length);
    return lowering(body, context);
  };
}
