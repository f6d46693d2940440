/** A sign beside the line on which each message starts. */
import { type Extension, RangeSet, RangeSetBuilder } from '@codemirror/state';
import { type EditorView, gutter, GutterMarker } from '@codemirror/view';
import { type Verdict, VERDICTS } from '../state/verdicts.js';
import { overlay } from './overlay.js';

class VerdictSign extends GutterMarker {
  constructor(private readonly verdict: Verdict) {
    super();
  }

  override eq({ verdict }: VerdictSign): boolean {
    return verdict === this.verdict;
  }

  override toDOM(): HTMLElement {
    const [className, title] = [`sign ${this.verdict}`, VERDICTS[this.verdict]];
    return Object.assign(document.createElement('span'), { className, title });
  }
}

const signs = overlay<GutterMarker>(RangeSet.empty as RangeSet<GutterMarker>);

export const verdictGutter: Extension = [
  signs.field,
  gutter({ class: 'verdict-gutter', markers: ({ state }) => state.field(signs.field) }),
];

/** A line with several messages gets no sign, as one would speak for them all. */
export function showVerdicts(
  view: EditorView,
  lines: readonly number[],
  verdicts: readonly Verdict[],
): void {
  const builder = new RangeSetBuilder<GutterMarker>();
  lines.forEach((line, index) => {
    if (lines[index - 1] === line || lines[index + 1] === line) return;
    const { from } = view.state.doc.line(line);
    builder.add(from, from, new VerdictSign(verdicts[index] as Verdict));
  });
  signs.show(view, builder.finish());
}
