/** Wildcards that a topic or a direct binding takes literally. */
import type { Problem } from '../../diagnostics/diagnostic.js';
import { renaming, revaluing } from '../../diagnostics/edit.js';
import { quote } from '../../diagnostics/quote.js';
import { spellText } from '../../dialects/literals.js';
import { NO_SPAN, type Path } from '../../tree/span.js';

/** Cheap, and false for nearly every topic that is right. */
const MAY_BE_FOREIGN = /[+>?%]|[^.][*#]|[*#][^.]/;

/** Other tools' wildcards that fill a word: MQTT's, a glob's and SQL's. */
const WHOLE_WORDS = new Map([
  ['+', '*'],
  ['**', '#'],
  ['%', '#'],
]);

/** `c#`, `c++` and `100%` are words. */
const INSIDE_A_WORD = /[*?]|(?<!\d)%|(?<=\w\w)#$/;

const OWN_WILDCARD = /(?:^|\.)[*#](?:\.|$)/;

export function foreignTopic(topic: string, path: Path): Problem | undefined {
  if (!MAY_BE_FOREIGN.test(topic)) return undefined;
  const words = topic.split(/[./]/);
  const meant = words.map((word, index) =>
    // NATS's tail is one word or more.
    word === '>' && index === words.length - 1 ? '*.#' : (WHOLE_WORDS.get(word) ?? word),
  );
  const isPartial = meant.some((word) => !OWN_WILDCARD.test(word) && INSIDE_A_WORD.test(word));
  const hasSlashes = /(?:^|[./])(?:[*#+%]|\*\*)\/|\/(?:[*#+%>]|\*\*)(?:[./]|$)/.test(topic);
  if (!isPartial && !hasSlashes && meant.every((word, index) => word === words[index]))
    return undefined;
  const asTopic = `Write ${quote(`{ topic: ${spellText(meant.join('.'))} }`)}.`;
  const asSql = quote(`p.subject LIKE ${spellText(patternOf(topic))}`);
  const hint = isPartial
    ? `To match part of a word, use the amqp filter ${asSql}.`
    : hasSlashes
      ? `${asTopic} If the subjects have slashes, use the amqp filter ${asSql}.`
      : asTopic;
  return {
    code: 'suspicious-pattern',
    message: `A wildcard in ${quote(topic)} is taken literally. A topic has only \`*\` and \`#\`, each as a whole word between dots.`,
    span: NO_SPAN,
    hint: `${hint} If the text is meant as it is, use \`direct\`.`,
    ...(!isPartial && revaluing(path, topic, meant.join('.'))),
  };
}

function patternOf(topic: string): string {
  return topic.replace(/\*+|#|(?<![^./])[+>](?![^./])/g, '%').replaceAll('?', '_');
}

export function wildcardInDirect(subject: string, path: Path): Problem | undefined {
  if (!OWN_WILDCARD.test(subject) || !subject.includes('.')) return undefined;
  const [topic, exact] = [`{ topic: ${spellText(subject)} }`, `p.subject = ${spellText(subject)}`];
  return {
    code: 'suspicious-pattern',
    message: `A direct binding has no wildcards, so it takes ${quote(subject)} literally.`,
    span: NO_SPAN,
    hint: `Write ${quote(topic)}. If the text is meant as it is, use the amqp filter ${quote(exact)}.`,
    ...renaming(path, 'topic'),
  };
}
