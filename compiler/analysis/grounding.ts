/**
 * Turns a filter into logic over claims. A quantifier becomes an OR over a few items of its list.
 *
 *     SOME x IN xs SATISFIES x > 1 END    (xs[0] is there AND xs[0] > 1) OR (xs[1] is there AND …)
 */
import type { Outcome } from '../../runtime/index.js';
import * as runtime from '../../runtime/index.js';
import { ANYTHING, branchesOf } from '../front/check/outline.js';
import {
  depthOf,
  fieldsIn,
  isCondition,
  someNode,
  stepsFromPlace,
  type Clause,
  type Condition,
  type Field,
  type Place,
  type Quantifier,
} from '../tree/expression.js';
import { ANY, LIST, MAP } from '../tree/types.js';
import { isObject, type Blank, type Blanks, type Candidate } from './blanks.js';
import { Claim } from './claims.js';
import { indexIn, type ListLengths } from './list-lengths.js';
import type { Effort } from './logic/effort.js';
import type { Spellings } from './spellings.js';
import { PROBES_OF_KIND } from './survey.js';
import { times } from './values/numbers.js';

export type Ground =
  | Claim
  | { readonly kind: 'fixed'; readonly outcome: Outcome }
  /** Asks only what kind of value a blank has. */
  | {
      readonly kind: 'form';
      readonly blank: Blank;
      readonly outcomeOf: (each: Candidate) => Outcome;
    }
  | {
      readonly kind: 'ifThere';
      readonly blank: Blank;
      readonly present: Ground;
      readonly absent: Ground;
    }
  | { readonly kind: 'not'; readonly operand: Ground }
  | { readonly kind: 'isNull'; readonly stops: boolean; readonly operand: Ground }
  | { readonly kind: 'and' | 'or'; readonly stops: boolean; readonly operands: readonly Ground[] };

const MOST_ITEMS = 12;
const NODE_STEPS = 10;

export class Grounding {
  readonly claims: Claim[] = [];
  /** Why some messages are not thought of, if any. */
  omission: string | undefined;
  /** The item of each quantifier around the node at hand. A pattern's object may lie in several blanks. */
  private readonly items: (readonly Blank[])[] = [];
  /** For a name in any case, the blank that it finds in the case at hand. */
  private readonly found = new Map<string, Blank>();
  private readonly isReadByPattern = new Map<Blank, boolean>();

  /** Without `spreadsLists`, a pattern meets a list only where the schema has one. */
  constructor(
    private readonly blanks: Blanks,
    private readonly spellings: Spellings,
    private readonly lengths: ListLengths,
    private readonly spreadsLists: boolean,
    private readonly effort: Effort,
  ) {
    this.omission = spellings.omission;
  }

  of(node: Condition): Ground {
    this.effort.spend(NODE_STEPS);
    const choice = this.choiceOfSpelling(node);
    if (choice) return choice;
    switch (node.kind) {
      case 'constant':
        return { kind: 'fixed', outcome: node.value as Outcome };
      case 'not':
        return { kind: 'not', operand: this.of(node.operand) };
      case 'and':
      case 'or': {
        const operands = node.operands.map((each) => this.of(each));
        return { kind: node.kind, stops: runtime[node.rules].stopsAtFailure, operands };
      }
      case 'in': {
        if (someNode(node.operand, ({ kind }) => kind === 'vendorCall')) return this.claim(node);
        const { operand: left, items, rules, type, span } = node;
        const equalities = items.map((right): Condition => ({
          kind: 'comparison',
          rules,
          comparator: '=',
          left,
          right,
          type,
          span,
        }));
        return this.of({ kind: 'or', rules, operands: equalities, type, span });
      }
      case 'quantifier':
        return node.range.spread ? this.ofPattern(node) : this.ofList(node);
      case 'isNull': {
        if (!isCondition(node.operand)) return this.claim(node);
        const stops = runtime[node.rules].stopsAtFailure;
        return { kind: 'isNull', stops, operand: this.of(node.operand as Condition) };
      }
      default:
        return this.claim(node as Clause);
    }
  }

  /** Undefined unless the node itself reads a name that may yet be found in several blanks. */
  private choiceOfSpelling(node: Condition): Ground | undefined {
    const isLogic =
      ['and', 'or', 'not'].includes(node.kind) ||
      (node.kind === 'isNull' && isCondition(node.operand));
    if (this.spellings.isEmpty || isLogic) return undefined;
    for (const { place, variable } of fieldsIn(node.kind === 'quantifier' ? node.range : node)) {
      const key = spellingKey(place);
      const blanks = variable || this.found.has(key) ? undefined : this.spellings.of(place);
      if (blanks === undefined) continue;
      const grounds = blanks.map((blank) => {
        this.found.set(key, blank);
        return this.of(node);
      });
      this.found.delete(key);
      return grounds.reduceRight((absent, present, at) => ({
        kind: 'ifThere',
        blank: blanks[at] as Blank,
        present,
        absent,
      }));
    }
    return undefined;
  }

  private claim(clause: Clause): Claim {
    const bound = new Map<Field, Blank>();
    const hasQuantifier = someNode(clause, ({ kind }) => kind === 'quantifier');
    for (const field of hasQuantifier ? [] : fieldsIn(clause)) {
      const blank = this.asksOnlyKind(clause, field)
        ? this.blanks.at(field.place)
        : this.blankOf(field);
      if (blank) bound.set(field, blank);
    }
    const claim = new Claim(clause, bound);
    this.claims.push(claim);
    return claim;
  }

  /** What SNS and Lambda ask of an attribute or a payload does not depend on how a pattern spreads it. */
  private asksOnlyKind(clause: Clause, { place, steps, variable }: Field): boolean {
    if (!place.isInEvent || steps.length > 0 || variable) return false;
    const isPayload = place.isBody ?? this.blanks.paths.readsLambdaRecords;
    if (clause.kind === 'isNull') return isPayload && clause.operand.kind === 'field';
    const call = clause.kind === 'truth' ? clause.operand : undefined;
    return call?.kind === 'call' && PROBES_OF_KIND.includes(call.implementation);
  }

  /** Undefined if its name or an index is computed. */
  private blankOf(field: Field): Blank | undefined {
    const steps = field.steps.map((step) => (typeof step === 'string' ? step : indexIn(step)));
    if (field.place.isComputed || steps.includes(undefined)) return undefined;
    return (steps as (string | number)[]).reduce(
      (parent, step) => this.below(parent, step, field),
      this.startOf(field),
    );
  }

  private below(parent: Blank, step: string | number, field: Field): Blank {
    if (!field.spread || typeof step === 'string')
      parent.expected |= typeof step === 'string' ? MAP : LIST;
    return this.blanks.below(parent, step, field);
  }

  private startOf(field: Field): Blank {
    if (field.variable) return this.items[depthOf(field) - 1]?.[0] as Blank;
    const root = this.found.get(spellingKey(field.place)) ?? this.blanks.at(field.place);
    if (root.path?.reader !== this.blanks.paths.pathTo(field.place)?.reader)
      this.omission = 'two filters read one field as different kinds';
    const isPattern = field.spread !== undefined;
    // SQL can tell a dotted key from nesting, and a list of lists from a flat one.
    if (this.isReadByPattern.get(root) === !isPattern)
      this.omission = 'a pattern and SQL read the same field';
    this.isReadByPattern.set(root, isPattern);
    return root;
  }

  private within(item: readonly Blank[], condition: Condition): Ground {
    this.items.push(item);
    const ground = this.of(condition);
    this.items.pop();
    return ground;
  }

  private itemsOf(list: Blank, needed: number, range: Field): Blank[] {
    // What is sought may be allowed only after a tuple's own items.
    const count = needed + (list.outline?.fixedItems ?? 0);
    if (count > MOST_ITEMS) this.omission = `a list may need more than ${MOST_ITEMS} items`;
    return times(Math.min(count, MOST_ITEMS), (index) => this.below(list, index, range));
  }

  private ofList(node: Quantifier): Ground {
    const { range, condition, isEvery, type, span } = node;
    const list = this.blankOf(range);
    if (list === undefined) return this.claim({ kind: 'truth', operand: node, type, span });
    // EVERY is NOT SOME NOT.
    const flipped = (operand: Ground): Ground => (isEvery ? { kind: 'not', operand } : operand);
    const items = this.itemsOf(list, Math.max(1, this.lengths.at(range)), range);
    return flipped(
      joined('or', [
        form(list, ({ value }) => (runtime.isList(value) ? false : runtime.gapOrMismatch(value))),
        ...items.map((item) =>
          joined('and', [
            form(item, ({ raw }) => raw !== undefined),
            flipped(this.within([item], condition)),
          ]),
        ),
      ]),
    );
  }

  private ofPattern({ range, condition }: Quantifier): Ground {
    const keys = range.steps as readonly string[];
    const before = stepsFromPlace(range).length - keys.length;
    const inside = (holders: readonly Blank[], level: number): Ground =>
      from(
        holders.map((holder) => this.below(holder, keys[level] as string, range)),
        level + 1,
      );
    const from = (blanks: readonly Blank[], level: number): Ground => {
      const items = blanks.flatMap((blank) => this.spreadItems(blank, range, before + level));
      const isLast = level === keys.length;
      if (isLast && range.spread === 'leaves')
        return joined(
          'or',
          [...blanks, ...items].map((leaf) =>
            joined('and', [form(leaf, isLeaf), this.within([leaf], condition)]),
          ),
        );
      // All the spellings of an object are one, but each item of a list stands alone.
      const dotted = this.spreadsLists
        ? blanks.flatMap((blank) => this.blanks.dottedBeside(blank) ?? [])
        : [];
      const objects = [[...blanks, ...dotted], ...items.map((item) => [item])];
      return joined(
        'or',
        objects.map((parts) => {
          if (!isLast) return inside(parts, level);
          const isWanted = joined(
            'or',
            parts.map((part) => form(part, isObject)),
          );
          return joined('and', [isWanted, this.within(parts, condition)]);
        }),
      );
    };
    if (range.variable) return inside(this.items[depthOf(range) - 1] as readonly Blank[], 0);
    return from([this.startOf(range)], 0);
  }

  /** One value needs no list around it, unless the schema has something to say of it. */
  private spreadItems(blank: Blank, range: Field, steps: number): Blank[] {
    this.effort.spend(NODE_STEPS);
    const count = this.lengths.at(range, steps);
    const { outline } = blank;
    if (outline === undefined || outline === ANYTHING)
      return this.spreadsLists && count > 1 ? this.itemsOf(blank, count, range) : [];
    const isMeant = branchesOf(outline).some(({ type }) => type !== ANY && type & LIST);
    if (!(outline.type & LIST) || !(isMeant || this.spreadsLists)) return [];
    if (isMeant) blank.expected |= LIST;
    if (branchesOf(outline.item()).some(({ isFree, type }) => !isFree && type & LIST))
      this.omission = 'the schema allows a list of lists';
    return this.itemsOf(blank, Math.max(1, count), range);
  }
}

function spellingKey({ section, ignoresCase, name }: Place): string {
  return `${section} ${ignoresCase === true} ${name}`;
}

function isLeaf({ raw, value }: Candidate): boolean {
  return raw !== undefined && !(value instanceof runtime.Opaque);
}

function form(blank: Blank, outcomeOf: (each: Candidate) => Outcome): Ground {
  return { kind: 'form', blank, outcomeOf };
}

function joined(kind: 'and' | 'or', operands: readonly Ground[]): Ground {
  return { kind, stops: false, operands };
}
