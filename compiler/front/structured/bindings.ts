/** The apache.org filters that stand for AMQP 0-9-1's exchange bindings. */
import { fromHost } from '../../../runtime/index.js';
import { type Condition, constant, type Field } from '../../tree/expression.js';
import { type KnownField, knownFieldNamed } from '../../tree/sections.js';
import { NO_SPAN } from '../../tree/span.js';
import { ANY, BOOLEAN } from '../../tree/types.js';
import { BROKEN, junction, type Lowered } from './lowered.js';
import type { PartContext } from './part-context.js';
import { equals, fieldAt, hasParts, holds, matchReference } from './references.js';
import { foreignTopic, wildcardInDirect } from './topic-advice.js';

function subjectAt(context: PartContext): Field {
  const subject = knownFieldNamed('subject') as KnownField;
  return fieldAt(subject, subject.type, context) as Field;
}

export function lowerDirect(subject: string, context: PartContext): Lowered {
  const problem = wildcardInDirect(subject, context.path);
  if (problem) context.warn(problem);
  return { condition: equals(subjectAt(context), subject), plain: subject };
}

export function lowerTopic(topic: string, context: PartContext): Lowered {
  const problem = foreignTopic(topic, context.path);
  if (problem) context.warn(problem);
  return {
    condition: topic === '#' ? constant(true, NO_SPAN) : matchTopic(subjectAt(context), topic),
    plain: topic,
  };
}

function matchTopic(subject: Field, topic: string): Condition {
  const words = topic.split('.');
  const isWild = (word: string): boolean => word === '*' || word === '#';
  if (!words.some(isWild)) return equals(subject, topic);
  // The fixed words at an end refuse most subjects cheaply, and give an index its hold.
  const prefix = words.slice(0, words.findIndex(isWild)).join('.');
  const suffix = words.slice(words.findLastIndex(isWild) + 1).join('.');
  const ends = [
    prefix && hasParts(subject, [prefix, '']),
    suffix && hasParts(subject, ['', suffix]),
  ];
  return junction('and', [
    ...ends.filter((end) => end !== ''),
    holds('matchesTopic', subject, topic),
  ]);
}

export function lowerHeaders(body: unknown, context: PartContext): Lowered {
  const entries = context.entriesOf(body, 'Write { "x-match": "all", name: value, … }.');
  if (entries === undefined) return BROKEN;
  const mode = fromHost(entries.find(([key]) => key === 'x-match')?.[1]) ?? 'all';
  if (mode !== 'all' && mode !== 'any') {
    return context
      .at('x-match')
      .error('bad-structure', 'x-match is neither all nor any.', 'Write "all" or "any".');
  }
  const parts = entries.flatMap(([name, reference]) => {
    const here = context.at(name);
    return name.startsWith('x-') ? [] : [[name, matchHeader(name, reference, here)] as const];
  });
  return {
    condition: junction(
      mode === 'all' ? 'and' : 'or',
      parts.map(([, { condition }]) => condition),
    ),
    plain: Object.fromEntries([
      ['x-match', mode],
      ...parts.map(([name, { plain }]) => [name, plain] as const),
    ]),
  };
}

function matchHeader(name: string, reference: unknown, context: PartContext): Lowered {
  const field = fieldAt({ section: 'application_properties', name }, ANY, context);
  if (field === undefined) return BROKEN;
  if (reference === undefined || fromHost(reference) !== null)
    return matchReference(field, reference, context, false);
  return { condition: { kind: 'exists', field, type: BOOLEAN, span: NO_SPAN }, plain: null };
}
