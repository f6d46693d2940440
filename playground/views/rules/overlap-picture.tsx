/** The rules in a column, with an arc between two that share messages. */
import type { JSX } from 'preact';
import { grouped } from '../../parts/numbers.js';
import type { Relation, TopicReview } from '../../worker/rules/rule-review.js';

const [WIDTH, ROW, DOT_X, FURTHEST_REACH] = [360, 26, 170, 180];
const [MOST_RULES, LINE, LETTERS_PER_LINE, MOST_LINES] = [40, 14, 21, 12];

const LEGEND: Readonly<Record<Relation['kind'], string>> = {
  overlap: 'overlaps',
  covered: 'covers',
  duplicate: 'is the same as',
};

const ODDITIES = { never: 'never matches', always: 'takes every message' };

type Rule = TopicReview['rules'][number];

export function OverlapPicture({
  review: { rules, relations },
}: {
  review: TopicReview;
}): JSX.Element {
  const related = new Set(relations.flatMap((relation) => relation.rules));
  const all = [...rules.keys()];
  const telling = all.filter((index) => related.has(index) || rules[index]?.oddity);
  const drawn = (all.length > MOST_RULES ? telling : all).slice(0, MOST_RULES);
  if (drawn.length === 0) return <p>No two of these rules were found to overlap.</p>;
  const heights = new Map<number, number>();
  let bottom = 0;
  for (const index of drawn) {
    const { name, oddity } = rules[index] as Rule;
    const height = ROW + (linesOf(name).length - (oddity ? 0 : 1)) * LINE;
    heights.set(index, bottom + height / 2);
    bottom += height;
  }
  const arcs = relations.filter((relation) => relation.rules.every((index) => heights.has(index)));
  const told = arcs.map(
    ({ kind, rules: [a, b] }) => `${rules[a]?.name} ${LEGEND[kind]} ${rules[b]?.name}`,
  );
  return (
    <figure class="overlaps">
      <svg
        viewBox={`0 0 ${WIDTH} ${bottom}`}
        role="img"
        aria-label={`Which rules overlap: ${told.join('; ') || 'none'}.`}
      >
        <marker
          id="arrow"
          viewBox="0 0 8 8"
          refX="7"
          refY="4"
          markerWidth="5"
          markerHeight="5"
          orient="auto"
        >
          <path d="M0 0L8 4L0 8z" />
        </marker>
        {arcs.map(({ kind, rules: [a, b] }, at) => (
          <path class={`arc ${kind}`} d={arc(heights.get(a) ?? 0, heights.get(b) ?? 0)}>
            <title>{told[at]}</title>
          </path>
        ))}
        {drawn.map((index) => (
          <RuleDot rule={rules[index] as Rule} y={heights.get(index) ?? 0} />
        ))}
      </svg>
      <figcaption class="quiet">
        {(Object.keys(LEGEND) as Relation['kind'][]).map((kind) => (
          <span>
            <svg viewBox="0 0 30 10" aria-hidden="true">
              <path class={`arc ${kind}`} d="M1 5H29" />
            </svg>
            {LEGEND[kind]}
          </span>
        ))}
        {drawn.length < all.length && (
          <p>
            Drawn are {grouped(drawn.length)} of {grouped(all.length)} rules.
          </p>
        )}
        {related.size > 12 && <p>In a large group, only enough arcs to connect it are drawn.</p>}
      </figcaption>
    </figure>
  );
}

/** A longer arc reaches further out, so that arcs nest. */
function arc(from: number, to: number): string {
  const rows = Math.abs(to - from) / ROW;
  const [start, reach] = [DOT_X + 7, DOT_X + 7 + (FURTHEST_REACH * 1.3 * rows) / (rows + 4)];
  return `M${start} ${from}C${reach} ${from} ${reach} ${to} ${start} ${to}`;
}

/** Names are wrapped and not cut, as two may differ anywhere. */
function linesOf(name: string): string[] {
  const line = new RegExp(
    `.{1,${LETTERS_PER_LINE}}$|.{8,${LETTERS_PER_LINE - 1}}[_/. -]|.{1,${LETTERS_PER_LINE}}`,
    'gsu',
  );
  return name.slice(0, LETTERS_PER_LINE * MOST_LINES).match(line) ?? [];
}

/** All its words are on the left, where no arc runs. */
function RuleDot({ rule: { name, oddity }, y }: { rule: Rule; y: number }): JSX.Element {
  const lines = linesOf(name);
  const top = -((lines.length - (oddity ? 0 : 1)) * LINE) / 2;
  return (
    <g class={oddity} transform={`translate(${DOT_X} ${y})`}>
      <text class="name">
        {lines.map((line, at) => (
          <tspan x="-12" y={top + at * LINE}>
            {line}
          </tspan>
        ))}
      </text>
      <circle r="5" />
      {oddity && (
        <text x="-12" y={top + lines.length * LINE}>
          {ODDITIES[oddity]}
        </text>
      )}
    </g>
  );
}
