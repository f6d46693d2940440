/**
 * Notes what each claim can tell apart in its blanks. Where the classes that result do not settle a claim,
 * it gets its doubts, and a stand-in to carry the proof.
 *
 *     n > 3 AND n <> 7    cuts n into: below 3, 3, between, 7, above, absent, and other kinds
 */
import type { Value } from '../../runtime/index.js';
import * as runtime from '../../runtime/index.js';
import {
  childrenOf,
  type Clause,
  type Comparison,
  type Expression,
  type Field,
  type FunctionName,
} from '../tree/expression.js';
import {
  ANY,
  BOOLEAN,
  DATE_TEXT,
  LIST,
  MAP,
  NUMBER,
  STRING,
  TIMESTAMP,
  typeOf,
} from '../tree/types.js';
import { isObject, type Blank, type Blanks, type Candidate } from './blanks.js';
import type { Format } from './candidates.js';
import { Claim } from './claims.js';
import { addGuesses } from './guesses.js';
import { isBlindTo, wildcardOf, wildcardsOfTopic, type Wildcard } from './values/wildcards.js';

type Doubts = (candidate: Candidate) => boolean;

/** More fields that are compared with each other would need too many values. */
const MOST_LINKED = 6;

const isText: Doubts = ({ value }) => typeof value === 'string';

/** The conversions that the classes of a field do not follow, and for which values. */
const UNFOLLOWED: Partial<Record<FunctionName, Doubts>> = {
  foldedText: isText,
  ipv4Number: isText,
  ipv6Bits: isText,
  jmsId: (candidate) => !isText(candidate),
  jmsUserId: ({ value }) => value instanceof runtime.Binary,
};

const KEEPS_ORDER: readonly (FunctionName | undefined)[] = [
  undefined,
  'jmsTime',
  'numberAsTimestamp',
];

export const PROBES_OF_KIND: readonly (FunctionName | undefined)[] = [
  'isMap',
  'isString',
  'isBinary',
  'holdsItems',
];

export function survey(claims: readonly Claim[], blanks: Blanks, { isJson }: Format): void {
  const pairs = new Set(claims.filter(isPair));
  link(pairs, isJson);
  for (const claim of claims) if (!pairs.has(claim)) noteInterests(claim);
  for (const claim of claims) {
    const doubts = pairs.has(claim) ? doubtsOfPair(claim) : doubtsOf(claim);
    if (doubts === undefined) continue;
    const [blank, ...others] = claim.blanks;
    const isUnary = blank && others.length === 0 && claim.isDetermined;
    claim.doubts = isUnary ? (each) => !standsAlone(each, blank) && doubts(each) : () => true;
    claim.standIn = standInFor(claim, blanks);
    noteInterests(claim.standIn);
    addGuesses(claim);
  }
}

/** Whether it is the only value of its class. */
function standsAlone(candidate: Candidate, { interests, outline }: Blank): boolean {
  const { value } = candidate;
  if (typeof value === 'string') return interests.texts.has(value) || outline?.values !== undefined;
  return (
    value === null ||
    typeof value === 'boolean' ||
    isObject(candidate) ||
    value instanceof runtime.Failure
  );
}

function isPair({ clause, isDetermined }: Claim): boolean {
  const isPlain = (side: Expression): boolean =>
    side.kind === 'field' && KEEPS_ORDER.includes(side.place.convert);
  return (
    isDetermined && clause.kind === 'comparison' && isPlain(clause.left) && isPlain(clause.right)
  );
}

function isOrdering(clause: Clause): boolean {
  return clause.kind === 'comparison' && clause.comparator !== '=' && clause.comparator !== '<>';
}

function link(pairs: ReadonlySet<Claim>, isJson: boolean): void {
  const groups = new Map<Blank, Blank[]>();
  for (const { blanks } of pairs) {
    const group = [...new Set(blanks.flatMap((blank) => groups.get(blank) ?? blank))];
    if (group.length > MOST_LINKED) continue;
    const { interests } = group[0] as Blank;
    interests.fields = group.length;
    for (const blank of group) groups.set(Object.assign(blank, { interests }), group);
  }
  for (const { blanks, clause, bound } of pairs) {
    const rules = runtime[(clause as Comparison).rules];
    for (const [{ place }, blank] of bound) {
      const { interests } = blank;
      interests.readsDates ||= rules.timestamps === 'convert' && blanks.length > 1;
      const mayBeTime = !isJson && ((blank.outline?.type ?? ANY) & TIMESTAMP) !== 0;
      interests.eventTimes.linksKinds ||= rules.readsEventTimes && mayBeTime && blanks.length > 1;
      interests.eventTimes.areRead ||= rules.readsEventTimes;
      interests.readsUuids ||= rules.convertsText;
      interests.ordersFields ||= isOrdering(clause) && !rules.ordersOnlyNumbers;
      interests.note(place.fallback ?? null, false);
      if (isOrdering(clause)) blank.expected |= NUMBER;
    }
  }
}

function doubtsOfPair({ blanks: [first, second = first] }: Claim): Doubts | undefined {
  const { interests } = first as Blank;
  const needsEveryText =
    interests.wildcards.size > 0 && (interests.ordersFields || interests.readsUuids);
  return needsEveryText || second?.interests !== interests ? () => true : undefined;
}

/** What a clause tests against constants. Undefined if it is of another sort. */
function subjectOf(clause: Clause): Expression | undefined {
  if (clause.kind === 'comparison')
    return clause.right.kind === 'constant' ? clause.left : undefined;
  if (clause.kind === 'exists') return clause.field;
  return clause.kind === 'in' || clause.kind === 'like' ? undefined : clause.operand;
}

export function constantsOf(clause: Clause): readonly Value[] {
  if (clause.kind === 'inSet') return clause.set.members;
  return clause.kind === 'comparison' && clause.right.kind === 'constant'
    ? [clause.right.value]
    : [];
}

/** The call by which a structured filter or LENGTH looks at a field, and its other arguments. */
function probeOf(clause: Clause): [FunctionName, ...Value[]] | undefined {
  const call = subjectOf(clause);
  if (call?.kind !== 'call') return undefined;
  const [field, ...rest] = call.args;
  const isDirect = field?.kind === 'field' && field.place.convert === undefined;
  const values = rest.flatMap((each) => (each.kind === 'constant' ? [each.value] : []));
  return isDirect && values.length === rest.length ? [call.implementation, ...values] : undefined;
}

function wildcardsOf(clause: Clause): Wildcard[] {
  if (clause.kind === 'match') return [wildcardOf(clause.pattern, runtime[clause.rules])];
  if (clause.kind === 'anyWord')
    return clause.set.words.map((word) => wildcardOf([[], [word], []], runtime[clause.rules]));
  const [name, topic] = probeOf(clause) ?? [];
  return (name === 'matchesTopic' && wildcardsOfTopic(topic as string)) || [];
}

function noteInterests({ clause, bound }: Claim): void {
  const [constants, wildcards] = [constantsOf(clause), wildcardsOf(clause)];
  const [probe, size] = probeOf(clause) ?? [];
  const isDirect = subjectOf(clause)?.kind === 'field';
  for (const [{ place }, blank] of bound) {
    const { interests } = blank;
    if (wildcards.length > 0) interests.noteWildcards(wildcards);
    if (wildcards.length > 0) blank.expected |= STRING;
    if (clause.kind === 'truth' && isDirect) blank.expected |= BOOLEAN;
    if (probe === 'isMap') blank.expected |= MAP;
    if (probe === 'holdsItems' || probe === 'lengthOf') {
      blank.expected |= LIST;
      blank.sizes.push(
        ...[size ?? 0, ...constants].map((each) => Number(runtime.numberOf(each) ?? 0)),
      );
      continue;
    }
    if (place.convert === 'jmsPriority') interests.points.push(9);
    for (const constant of constants) {
      interests.note(constant, isOrdering(clause));
      if ('rules' in clause && runtime[clause.rules].readsEventTimes)
        interests.eventTimes.note(constant);
      const number = runtime.numberOf(constant);
      if (place.convert === 'deliveryNumber' && number) interests.points.push(Number(number) - 1);
      const type = typeOf(constant);
      interests.readsDates ||= type === TIMESTAMP;
      if (type === TIMESTAMP && place.isInEvent) blank.expected |= DATE_TEXT;
      else if (isDirect)
        blank.expected |= type & STRING || place.convert === 'ipv4Number' ? STRING : type;
    }
  }
}

function doubtsOf(claim: Claim): Doubts | undefined {
  const { clause, blanks, isDetermined } = claim;
  const subject = subjectOf(clause);
  const [blank] = blanks;
  if (!isDetermined || blank === undefined || blanks.length > 1) return () => true;
  const [probe] = probeOf(clause) ?? [];
  if (PROBES_OF_KIND.includes(probe)) return undefined;
  if (probe === 'lengthOf' && constantsOf(clause).length > 0) return isText;
  const wildcards = wildcardsOf(clause);
  const isTopic = probe === 'matchesTopic' && wildcards.length > 0;
  if (subject?.kind !== 'field' && !isTopic) return (each) => !misfits(claim, clause, each);
  const sees = (characters: RegExp): boolean =>
    wildcards.some((each) => !isBlindTo(each, characters));
  const all: Doubts[] = [];
  const convert = subject?.kind === 'field' ? subject.place.convert : undefined;
  if (convert && UNFOLLOWED[convert]) all.push(UNFOLLOWED[convert]);
  const ordersDates =
    isOrdering(clause) &&
    constantsOf(clause).some((each) => typeof each === 'string' && /^\d/.test(each));
  if (blank.interests.readsDates && (ordersDates || sees(/[\dTZ :.+-]/)))
    all.push(
      ({ value }) => typeof value === 'string' && runtime.parseDate(value, true) !== undefined,
    );
  if (likesAnyValue(clause)) {
    if (sees(/[\dE.+-]/)) all.push(({ value }) => Number.isFinite(Number(runtime.numberOf(value))));
    if (sees(/[\da-f-]/)) all.push(({ value }) => runtime.hasUuidLength(value));
    blank.interests.readsUuids = true;
  }
  return all.length === 0 ? undefined : (each) => all.some((doubts) => doubts(each));
}

function likesAnyValue(clause: Clause): boolean {
  return (
    (clause.kind === 'match' || clause.kind === 'anyWord') && runtime[clause.rules].convertsText
  );
}

/** Whether each use of the field fails for the value's kind alone, as `'a' * 2` does. */
function misfits(claim: Claim, node: Expression, candidate: Candidate): boolean {
  const children = childrenOf(node);
  if (children.every(({ kind }) => kind !== 'field'))
    return children.every((child) => misfits(claim, child, candidate));
  const isNumber = (each: Expression): boolean => each.kind === 'constant' && each.type === NUMBER;
  const goesByKind =
    node.kind === 'call'
      ? children.slice(1).every(({ kind }) => kind === 'constant')
      : (node.kind === 'sign' || (node.kind === 'arithmetic' && children.some(isNumber))) &&
        runtime.numberOf(candidate.value) === undefined;
  return goesByKind && claim.valueOf(node, [candidate]) === runtime.TYPE_MISMATCH;
}

/** Clauses on one computed value share a stand-in, where its classes are sure to settle them all. */
function standInFor(claim: Claim, blanks: Blanks): Claim {
  const { clause } = claim;
  const subject = clause.kind === 'exists' ? undefined : subjectOf(clause);
  const { span } = clause;
  const field: Field = {
    kind: 'field',
    place: { section: 'footer', name: '' },
    steps: [],
    type: ANY,
    span,
  };
  const hasTime = constantsOf(clause).some((each) => each instanceof runtime.Timestamp);
  const family = likesAnyValue(clause) ? 'text' : hasTime ? 'time' : 'value';
  const blank = blanks.standIn(`${family} ${claim.keyOf(subject ?? clause)}`);
  const replaced = subject
    ? { ...clause, [clause.kind === 'comparison' ? 'left' : 'operand']: field }
    : ({ kind: 'truth', operand: field, type: BOOLEAN, span } as const);
  return new Claim(replaced, new Map([[field, blank]]));
}
