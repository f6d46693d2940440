/** What RabbitMQ 4.2 does with a structured filter, as `toFilterSet` sends it. */
import { fromHost, Opaque, type Value } from '../../../runtime/index.js';
import { analyse } from '../../analyse.js';
import type { Diagnostic, Path } from '../../diagnostics/diagnostic.js';
import { quote } from '../../diagnostics/quote.js';
import { Reporter } from '../../diagnostics/reporter.js';
import { amqp } from '../../dialects/amqp.js';
import type { Scope } from '../../front/check/scope.js';
import { parse } from '../../front/parse/parse.js';
import { PartContext } from '../../front/structured/part-context.js';
import { entriesIn, type Part } from '../../front/structured/rule-parts.js';
import { type KnownField, knownFieldNamed } from '../../tree/sections.js';
import { NO_SPAN } from '../../tree/span.js';
import { ofSize, rabbitmqSql } from './rabbitmq-sql.js';
import { differs, type Objection, objectionsTo, ofCoercion, problemOf, refuses } from './target.js';

const MOST_FIELDS = 16;
const SYMBOL_FIELDS = ['content_type', 'content_encoding'];

/** The first number that the field's unsigned type cannot hold. */
const NUMBER_LIMITS = new Map([
  ['message_id', 2n ** 64n],
  ['correlation_id', 2n ** 64n],
  ['group_sequence', 2n ** 32n],
]);

/** One filter of the set. */
interface Member extends Part {
  readonly kind: string;
  /** Its body in normal form, which is what is sent. */
  readonly sent: unknown;
}

/** The link still attaches, which makes a refusal easy to miss. */
const drops = (what: string, remedy: string): Objection =>
  refuses(what, `It drops this filter, and delivers as if there were none. ${remedy}`);

/** Takes a definition that compiles. */
export function ofStructure(definition: unknown, scope: Scope): Diagnostic[] {
  const whole = { value: definition, context: PartContext.root(scope, parse) };
  const members = membersOf(whole, analyse(definition, scope).plain);
  return [
    ...members.flatMap((member, index) => [
      ...at(member.context.path, ofCompany(member, members.slice(0, index))),
      ...ofMember(member),
    ]),
    ...at([], ofJoinedTexts(members)),
  ];
}

/** A set is an AND, so `all` is sent as its members. */
function membersOf(part: Part, plain: unknown): Member[] {
  if (typeof plain === 'boolean') return [{ ...part, kind: String(plain), sent: plain }];
  return Object.entries(plain as Record<string, unknown>).flatMap(([kind, sent]) => {
    // Bare text and a Service Bus rule have no key for their kind.
    const body = (typeof part.value === 'string' ? part : entriesIn(part)?.get(kind)) ?? part;
    if (kind !== 'all') return [{ ...body, kind, sent }];
    return (body.value as unknown[]).flatMap((value, index) =>
      membersOf({ value, context: body.context.at(index) }, (sent as unknown[])[index]),
    );
  });
}

const isPropertyFilter = ({ kind }: Member): boolean =>
  kind === 'properties' || kind === 'applicationProperties';

function ofCompany(member: Member, earlier: readonly Member[]): Objection | undefined {
  const isMixed = isPropertyFilter(member)
    ? earlier.some(({ kind }) => kind === 'sql')
    : member.kind === 'sql' && earlier.some(isPropertyFilter);
  if (isMixed)
    return refuses('SQL beside a property filter', 'It drops one of them. Write it all as SQL.');
  return isPropertyFilter(member) && earlier.some(({ kind }) => kind === member.kind)
    ? refuses('two property filters on one section', 'It drops one of them. Merge the two.')
    : undefined;
}

function ofMember(member: Member): Diagnostic[] {
  if (member.kind === 'sql') return ofSql(member);
  if (isPropertyFilter(member)) return ofPropertyFilter(member);
  const remedy = member.kind === 'true' ? 'Leave it out.' : 'Write it as SQL of the amqp dialect.';
  return at(member.context.path, drops(`a filter of the kind ${quote(member.kind)}`, remedy));
}

/** The canonical text decides, since that is sent. Where it can, a finding points into the writer's text. */
function ofSql({ value, sent, context: { scope, path } }: Member): Diagnostic[] {
  const objectionsIn = (text: unknown): Diagnostic[] =>
    objectionsTo(analyse(text, { ...scope, dialect: amqp, isTextSql: true }), rabbitmqSql, path);
  const inWritten = objectionsIn(value);
  return objectionsIn(sent).map(
    (found) => inWritten.find(({ message }) => message === found.message) ?? found,
  );
}

/** Several texts are sent as one. */
function ofJoinedTexts(members: readonly Member[]): Objection | undefined {
  const texts = members.filter(({ kind }) => kind === 'sql').map(({ sent }) => String(sent));
  const fitOneByOne = texts.length > 1 && !texts.some((text) => ofSize(text));
  return fitOneByOne ? ofSize(`(${texts.join(') AND (')})`) : undefined;
}

function ofPropertyFilter(member: Member): Diagnostic[] {
  const entries = [...(entriesIn(member) ?? [])];
  return [
    ...at(member.context.path, ofFieldCount(entries.length)),
    ...entries.flatMap(([name, { value, context }]) => {
      const known = member.kind === 'properties' ? knownFieldNamed(name) : undefined;
      const place = known ?? { section: 'application_properties', name };
      const reference = fromHost(value);
      const objection = known ? ofKnownField(known, reference) : ofProperty(reference);
      return at(
        context.path,
        objection ?? ofCoercion({ place, steps: [] }, context.scope, rabbitmqSql),
      );
    }),
  ];
}

function ofFieldCount(count: number): Objection | undefined {
  if (count === 0) return drops('an empty property filter', 'Leave it out.');
  return count > MOST_FIELDS
    ? drops(`more than ${MOST_FIELDS} fields in a property filter`, 'Write it as SQL.')
    : undefined;
}

function ofKnownField({ name }: KnownField, reference: Value): Objection | undefined {
  if (reference === null) return drops('null in a properties filter', 'Leave the entry out.');
  if (SYMBOL_FIELDS.includes(name) && typeof reference === 'string' && reference.startsWith('&'))
    return differs(
      'takes `&p:`, `&s:` and `&&` literally in this field, which holds a symbol',
      `Write the filter as SQL, with ${quote(`p.${name} LIKE`)}.`,
    );
  const limit = NUMBER_LIMITS.get(name);
  if (limit === undefined || (typeof reference !== 'number' && typeof reference !== 'bigint'))
    return undefined;
  const isWhole = typeof reference === 'bigint' || Number.isInteger(reference);
  return isWhole && reference >= 0 && reference < limit
    ? undefined
    : drops("a number that the field's type cannot hold", 'No message has this value.');
}

function ofProperty(reference: Value): Objection | undefined {
  if (reference === null)
    return differs(
      'matches null only if the property has a value, where we also match its absence',
      'To match every message, leave the entry out.',
    );
  if (reference instanceof Opaque)
    return differs('never matches a list or a map', 'Use a property for each value.');
  return reference === Infinity || reference === -Infinity
    ? differs('never matches an infinite number', 'Have the sender set a finite one.')
    : undefined;
}

function at(path: Path, objection: Objection | undefined): Diagnostic[] {
  if (objection === undefined) return [];
  const problem = problemOf(objection, rabbitmqSql, NO_SPAN);
  return [new Reporter('', path).drawn(problem, objection.severity)];
}
