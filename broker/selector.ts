import { analyse, type Analysis, canonicalText } from '../compiler/analyse.js';
import type { Scope } from '../compiler/check/scope.js';
import { literalsText } from '../compiler/index/entry.js';
import { explainer } from '../compiler/interpret/explain.js';
import type { Layout } from '../compiler/layouts/layout.js';
import { type Data, Literals } from '../compiler/shapes/literals.js';
import { MOST_COMPILED_SHAPES, ShapeCache, type Shaped } from '../compiler/shapes/shape-cache.js';
import type { Shape } from '../compiler/shapes/shape.js';
import { isVariable, someNode } from '../compiler/tree/expression.js';

/** Request and reply makes a filter for each request, and all of them are of one shape. */
const caches = new WeakMap<Layout, ShapeCache>();

/** A filter as a broker holds it. */
export class Selector implements Shaped {
  readonly shape: Shape;
  readonly data: Data;
  readonly literals: Literals;
  private readonly analysis: Analysis;

  /** Throws a FilterError. */
  constructor(definition: unknown, scope: Scope) {
    let cache = caches.get(scope.layout);
    if (cache === undefined)
      caches.set(scope.layout, (cache = new ShapeCache(scope.layout, MOST_COMPILED_SHAPES)));
    this.analysis = analyse(definition, scope);
    ({ shape: this.shape, data: this.data } = cache.acquire(this.analysis.folded));
    this.literals = new Literals(this.data);
    // The cache only has to remember it for a while: this selector keeps it alive.
    cache.release(this.shape);
  }

  get layout(): Layout {
    return this.analysis.scope.layout;
  }

  get matchesAll(): boolean {
    const { folded } = this.analysis;
    return folded.kind === 'constant' && folded.value === true;
  }

  /** Equal for selectors that give the same answers. Undefined if they depend on when it is asked. */
  get identity(): string | undefined {
    const isTimed = someNode(
      this.analysis.folded,
      (node) => node.kind !== 'field' && isVariable(node),
    );
    return isTimed ? undefined : this.shape.key + literalsText(this.data);
  }

  /** Why it cannot be applied to the message. */
  reasonFor(message: unknown): string {
    const { checked, scope, dialect } = this.analysis;
    return explainer(checked, scope.layout, dialect)(message).failures[0]?.message ?? '';
  }

  toString(): string {
    return canonicalText(this.analysis);
  }
}
