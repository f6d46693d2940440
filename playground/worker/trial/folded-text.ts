/** The folded filter, for people to read. */
import {
  constant,
  mapChildren,
  print,
  someNode,
  spellBriefly,
  type Dialect,
  type Expression,
  type Like,
  type Match,
} from '../../../compiler/exports/for-tools.js';
import { Failure, type Value } from '../../../runtime/index.js';
import type { Setup } from '../../state/state.js';
import { readingOf } from './reading.js';

export function foldedText(setup: Setup): string | undefined {
  const { analysis } = readingOf(setup);
  if (analysis === undefined) return undefined;
  const { checked, folded, dialect } = analysis;
  // A pattern's tests have no text but that of its keys.
  const tree = someNode(checked, ({ kind }) => kind === 'patternKey') ? checked : folded;
  return print(spelt(tree), { ...dialect, spellValue: (value) => spelling(value, dialect) });
}

/** Puts the nodes that only folding makes back into those that have a text. */
function spelt(node: Expression): Expression {
  if (node.written || node.kind === 'patternKey') return node;
  switch (node.kind) {
    case 'inSet': {
      const items = node.set.members.map((member) => constant(member, node.span));
      return { ...node, kind: 'in', operand: spelt(node.operand), items };
    }
    case 'match':
      return like(mapChildren(node, spelt));
    case 'anyWord': {
      const operands = node.set.words.map((word) =>
        like({ ...node, kind: 'match', operand: spelt(node.operand), pattern: [[], [word], []] }),
      );
      return { ...node, kind: 'or', operands };
    }
    case 'quantifier':
      // A pattern's nested keys are told by their whole paths.
      return node.range.spread === 'objects' ? spelt(node.condition) : mapChildren(node, spelt);
    default:
      return mapChildren(node, spelt);
  }
}

function spelling(value: Value, dialect: Dialect): string {
  if (value instanceof Failure) return '«fails»';
  return dialect.spellValue(value) ?? (value === null ? 'NULL' : `«${spellBriefly(value)}»`);
}

const ESCAPE = '!';

function like(node: Match): Like {
  const needsEscape = node.pattern.flat().some((item) => /[%_]/.test(String(item)));
  const spell = (item: string | number): string => {
    if (typeof item === 'number') return '_'.repeat(item);
    return needsEscape ? item.replace(/[%_!]/g, `${ESCAPE}$&`) : item;
  };
  const text = node.pattern.map((segment) => segment.map(spell).join('')).join('%');
  const escape = needsEscape ? constant(ESCAPE, node.span) : undefined;
  return { ...node, kind: 'like', pattern: constant(text, node.span), escape };
}
