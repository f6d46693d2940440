/** What every service takes without a word, although it is not what the writer meant. */
import { ownEntry } from '../../../runtime/index.js';
import { quote } from '../../diagnostics/quote.js';
import { membersOf, writeInOrder } from '../../front/structured/ordered-json.js';
import { isAbsenceTest } from '../../front/structured/pattern-demands.js';
import type { Inspection, Member } from './pattern-inspection.js';

const OPERATOR_IN_TEXT =
  /^\s*\[?\s*\{?\s*["']?(prefix|suffix|anything-but|exists|wildcard|numeric|cidr|equals-ignore-case)["']?\s*:\s*\S/;

const RESERVED_IN_OR =
  /^(exactly|equals-ignore-case|prefix|suffix|anything-but|exists|wildcard|numeric|cidr|[<>]=?|=|regex|not-(wildcard|equals-ignore-case)|date-(on-or-)?(after|before)|in-date-range|ip-address-(not-)?in-range)$/;

/** The holders that may well have a field named like an operator. */
const HOLDERS_OF_FIELDS =
  /^(detail|body|data|value|payload|metadata|.*(param(eter)?s|config(uration)?|options|settings|filter))$/i;

export function findSlips(inspection: Inspection, member: Member): void {
  const { key, path, tests, isInBranch } = member;
  if (isInBranch && RESERVED_IN_OR.test(key))
    inspection.refuse(
      path,
      `the reserved word ${quote(key)} as a key in \`$or\``,
      'Write a filter for each branch.',
    );
  if (tests === undefined) return operatorAsField(inspection, member);
  tests.forEach((test, at) => slipsInTest(inspection, test, [...path, at]));
  untypedItemField(inspection, member, tests);
}

/** As in `"key": { "suffix": [".zip"] }`. */
function operatorAsField(inspection: Inspection, { keys, path, value }: Member): void {
  const inner = membersOf(value);
  const holder = keys.at(-1) as string;
  const isSlip = ([name, list]: [string, unknown]): boolean =>
    Array.isArray(list) &&
    list.every((item) =>
      name === 'exists'
        ? typeof item === 'boolean'
        : typeof item === 'string' && looksLikeOperand(name, item, holder),
    );
  if (HOLDERS_OF_FIELDS.test(holder) || !inner.every(isSlip)) return;
  for (const [name, list] of inner) {
    const meant = writeInOrder((list as unknown[]).map((item) => ({ [name]: item })));
    inspection.suspect(
      [...path, name],
      `Outside a list, ${quote(name)} is the name of a field in ${quote(holder)}.`,
      `If the operator is meant, write ${quote(`"${holder}": ${meant}`)}.`,
    );
  }
}

/** A person's name and a phone number do have a prefix, which is a word or a number. */
function looksLikeOperand(operator: string, text: string, holder: string): boolean {
  if (operator === 'wildcard') return text.includes('*');
  if (operator !== 'prefix' && operator !== 'suffix') return false;
  return (
    !/name|phone|person|customer|user|contact/i.test(holder) || !/^\+?[\p{L}\d]+\.?$/u.test(text)
  );
}

function slipsInTest(inspection: Inspection, test: unknown, path: Member['path']): void {
  const operator = typeof test === 'string' ? OPERATOR_IN_TEXT.exec(test)?.[1] : undefined;
  if (operator)
    inspection.suspect(
      path,
      'This string is matched as it stands, and is no operator.',
      `Write the object { "${operator}": … } without quotes around it.`,
    );
  for (const affix of ['prefix', 'suffix']) {
    const text = ownEntry(test, affix);
    if (typeof text !== 'string' || !text.includes('*')) continue;
    const wildcard = (affix === 'prefix' ? `${text}*` : `*${text}`).replace(/\*+/g, '*');
    inspection.suspect(
      path,
      `In a ${affix}, * is a character like any other.`,
      `Remove it, or write ${quote(JSON.stringify({ wildcard }))}.`,
    );
  }
}

/** In a DynamoDB stream, each field of an item is an object that names its type, and even a number is text. */
function untypedItemField(
  inspection: Inspection,
  { keys, path }: Member,
  tests: readonly unknown[],
): void {
  const start = keys.findIndex(
    (key, at) => keys[at - 1] === 'dynamodb' && /^(Keys|NewImage|OldImage)$/.test(key),
  );
  const inItem = keys.slice(start + 1);
  const last = inItem.at(-1);
  if (start < 0 || last === undefined) return;
  const isNumeric = (test: unknown): boolean =>
    typeof test === 'number' || typeof test === 'bigint' || ownEntry(test, 'numeric') !== undefined;
  if (inItem.length > 1 && /^(N|NS|S|SS)$/.test(last) && tests.some(isNumeric))
    inspection.note(
      tests.every(isNumeric) ? 'error' : 'warning',
      path,
      'type-mismatch',
      `DynamoDB's ${quote(last)} is text, so a number or \`numeric\` can never match it.`,
      'List the values in quotes, or compare the number in your function.',
    );
  // Where a stream has been unmarshalled on its way, the item's fields are plain.
  if (inItem.length === 1 && start === 1)
    inspection.note(
      tests.some(isAbsenceTest) ? 'warning' : 'error',
      path,
      'type-mismatch',
      `${quote(last)} is an object that names its type, so this ${tests.some(isAbsenceTest) ? 'holds for every record' : 'can never match'}.`,
      `Write the type too, as in ${quote(`"${last}": {"S": ${writeInOrder(tests)}}`)}.`,
    );
}
