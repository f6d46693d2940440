import type { Analysis } from '../../analyse.js';
import type { Found } from '../solver.js';

export const FINDING_KINDS = [
  'never',
  'shadowed',
  'gap',
  'always',
  'duplicate',
  'covered',
  'overlap',
  'unknown',
] as const;

export interface Rule {
  readonly analysis: Analysis;
  /** The values in it that are known only after deployment. */
  readonly unknowns?: readonly string[];
  /** The rules of its set that are left out, and so may take any message. */
  readonly undecidedPeers?: readonly string[];
}

export interface Finding<Named> {
  readonly kind: (typeof FINDING_KINDS)[number];
  /** For `covered`, the first takes all that the others do. For `shadowed`, the others leave nothing to the first. */
  readonly rules: readonly Named[];
  readonly example?: Found;
  /** Of an overlap: all the pairs of a small group, or else enough to connect it. */
  readonly pairs?: readonly Overlap<Named>[];
  /** What is unknown and why, why a rule never matches, or what becomes of a message in a gap. */
  readonly reason?: string;
  /** Of an overlap: whether the earlier rule of each pair wins. */
  readonly isOrdered?: boolean;
}

export interface Overlap<Named> {
  readonly rules: readonly [Named, Named];
  readonly example: Found;
}
