import type { Value } from '../../runtime/index.js';
import type { Advice } from '../diagnostics/edit.js';
import type { Reporter } from '../diagnostics/reporter.js';
import type { Expression, FunctionName, Place, RulesName } from '../tree/expression.js';
import type { Section } from '../tree/sections.js';
import type { Name, Syntax } from '../tree/syntax.js';
import type { Type } from '../tree/types.js';

/** What text means. The passes ask this table, and never which dialect they are in. */
export interface Dialect<Key extends string = string> {
  readonly name: string;
  /** What a menu calls it. */
  readonly title: string;
  /** The key under which a structured filter holds text of this dialect. */
  readonly structuredKey: Key;
  readonly rules: RulesName;
  /** The rules of IN, where they differ. */
  readonly rulesOfIn?: RulesName;
  /** A clause that can only fail is a warning, and no error, if it could be applied under these. */
  readonly toleratedRules?: RulesName;
  /** In upper case. */
  readonly reserved: ReadonlySet<string>;
  /** Matches the longest start of a word that is a name without quoting. */
  readonly bareName: RegExp;
  readonly doubleQuotes: 'string' | 'name';
  /** Whether there are dots, indexes and bracketed names. */
  readonly hasPaths: boolean;
  /** Whether a name can reach into a list or a map. */
  readonly hasNestedValues: boolean;
  /** Whether a bracketed name writes `[` twice, as it does `]`. */
  readonly doublesOpenBracket: boolean;
  readonly takesEmptyName?: boolean;
  readonly parametersIgnoreCase?: boolean;
  /** Whether `a = b` is taken for a string that lacks its quotes. */
  readonly doubtsBareValues?: boolean;
  /** What messages call the dialect's own broker. */
  readonly brokerName?: string;
  /** The length beyond which the dialect's own broker refuses a filter. */
  readonly portableLength?: number;
  /** The layout that its filters are for, if that is not the default. */
  readonly usualLayout?: string;
  readonly hasComments?: boolean;
  /** SOME and EVERY, and IN with a list. */
  readonly hasQuantifiers?: boolean;
  /** Whether the name `body` is a message's payload. */
  readonly seesBody?: boolean;
  /** Whether a literal with a date and a time is a timestamp. */
  readonly readsTimesInText?: boolean;
  /** The fields that it knows without a schema. */
  readonly standardFields: readonly StandardField[];
  /** The sections that a name can start with. */
  readonly sections: readonly Section[];
  readonly hasBangEquals: boolean;
  readonly hasVendorFunctions: boolean;
  readonly blankMatchesAll: boolean;
  /** Whether IN items and LIKE patterns must be string literals. */
  readonly needsLiteralOperands: boolean;
  /** By name in upper case. */
  readonly functions: ReadonlyMap<string, BuiltIn>;

  /** The length of the known name with hyphens that starts there, after `qualifier.` if given. */
  hyphenatedNameAt?(text: string, start: number, qualifier: string | undefined): number | undefined;
  readNumber(text: string, isNegated: boolean): Value | BadLiteral;
  /** Another text that a constant stands for, when it is compared with this place. */
  synonymOf?(place: Place, text: string): string | undefined;
  /** What the dialect's own broker refuses in this node, though we take it. */
  refusalOf?(node: Expression, text: string): Refusal | undefined;
  /** Undefined after reporting an error. */
  resolve(reference: Syntax<'reference'>, reporter: Reporter): Resolved | undefined;
  /** What an unquoted property may be a slip for. `key` is the name after its dot, if it has one. */
  lookalikeOf(name: string, key: string | undefined): Lookalike | undefined;

  quoteName(name: string): string;
  spellPlace(place: Place, hasKeys: boolean): string;
  /** Its name for a standard field or an annotation, however another dialect reads it. Undefined if it has none. */
  spellField(place: Place): string | undefined;
  /** Undefined if the dialect has no such value. */
  spellValue(value: Value): string | undefined;
}

export interface StandardField {
  /** What stands before its dot, if it has one. */
  readonly qualifier?: string;
  readonly name: string;
  /** What a writer may type to find it, if that is not its name. */
  readonly alias?: string;
  readonly place: Place & { readonly type: Type };
}

export interface Resolved {
  readonly place: Place;
  readonly type: Type;
  /** Where to look if the message has nothing at `place`. */
  readonly otherwise?: Place;
  /** Whether only the dialect's own broker knows the value. */
  readonly isUnknowable?: boolean;
  /** Whether EXISTS is true of it in every message. */
  readonly alwaysExists?: boolean;
  /** What is left of the reference once the place is named. */
  readonly steps: readonly (Name | Syntax)[];
}

export interface Lookalike {
  /** In a layout that lacks this place, the property is meant. */
  readonly place: Place;
  readonly hint: string;
  /** What to write for the name, if that is all it takes. */
  readonly name?: string;
}

export interface Refusal extends Advice {
  /** The rest of a sentence that starts with "The broker refuses". */
  readonly what: string;
}

export interface Parameter {
  readonly name: string;
  readonly type: Type;
  /** A good argument, to stand in while the checker tries a constant in another position. */
  readonly example: Value;
  readonly isOptional?: boolean;
  readonly demand?: string;
}

export interface BuiltIn {
  readonly implementation: FunctionName | 'now' | 'property' | 'meta';
  readonly parameters: readonly Parameter[];
  readonly result: Type;
}

export class BadLiteral {
  constructor(
    readonly fault: string,
    readonly hint: string,
  ) {}
}

export const ALWAYS_RESERVED = 'AND OR NOT IN IS LIKE ESCAPE NULL TRUE FALSE'.split(' ');

export function isSameField(one: Place, other: Place): boolean {
  return one.section === other.section && one.name === other.name;
}

export function spellName(dialect: Dialect, name: string): string {
  const isBare = dialect.bareName.exec(name)?.[0] === name;
  return isBare && !dialect.reserved.has(name.toUpperCase()) ? name : dialect.quoteName(name);
}
