import { type RangeSet, type RangeValue, StateEffect, StateField } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';

export interface Overlay<Value extends RangeValue> {
  readonly field: StateField<RangeSet<Value>>;
  readonly show: (view: EditorView, ranges: RangeSet<Value>) => void;
}

/** Ranges that a worker has found. They move with the text until it has found the next. */
export function overlay<Value extends RangeValue>(empty: RangeSet<Value>): Overlay<Value> {
  const replacement = StateEffect.define<RangeSet<Value>>();
  return {
    field: StateField.define({
      create: () => empty,
      update: (ranges, { effects, changes }) =>
        effects.find((effect) => effect.is(replacement))?.value ?? ranges.map(changes),
    }),
    show: (view, ranges) => view.dispatch({ effects: replacement.of(ranges) }),
  };
}
