// Draws breakpoints, the current line and values over the source.
import { type EditorState, type Range, RangeSet, StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, GutterMarker, lineNumberMarkers } from '@codemirror/view';
import type { Marks } from './protocol';

export const setMarks = StateEffect.define<Marks>();
/** Gives the lines that have code, so that the others can be greyed. */
export const setCodeLines = StateEffect.define<number[]>();

class LineStyle extends GutterMarker {
  constructor(override readonly elementClass: string) {
    super();
  }

  override eq(other: LineStyle): boolean {
    return this.elementClass === other.elementClass;
  }
}

const hasCode = new LineStyle('has-code');

function latest<Value>(effect: ReturnType<typeof StateEffect.define<Value>>, first: Value) {
  return StateField.define<Value>({
    create: () => first,
    update: (value, { effects }) => effects.findLast((each) => each.is(effect))?.value ?? value,
  });
}

const marks = latest(setMarks, { document: 0 });
const codeLines = latest(setCodeLines, []);

/** A source that changed after the build may be shorter than its line table. */
function inText<Item extends { line: number }>(state: EditorState, items: Item[] = []) {
  return items
    .filter(({ line }) => line >= 1 && line <= state.doc.lines)
    .map((item) => ({ ...item, at: state.doc.line(item.line) }));
}

function decorate(state: EditorState) {
  const { current, values, breakpoints } = state.field(marks);
  const ranges: Range<Decoration>[] = [];
  for (const { at, column, style } of inText(state, current && [current])) {
    ranges.push(Decoration.line({ class: `current ${style}` }).range(at.from));
    const token = /^(\w+|[-+*/%&|^<>=!]+|\S)/.exec(column > 0 ? at.text.slice(column - 1) : '');
    const from = at.from + column - 1;
    if (token) ranges.push(Decoration.mark({ class: 'current-token' }).range(from, from + token[0].length));
  }
  for (const { at, text } of inText(state, values)) {
    ranges.push(Decoration.line({ attributes: { 'data-values': text } }).range(at.from));
  }
  for (const { at, title } of inText(state, breakpoints)) {
    ranges.push(Decoration.line({ attributes: { 'aria-description': title } }).range(at.from));
  }
  return Decoration.set(ranges, true);
}

function breakpointStyles(state: EditorState) {
  const marked = inText(state, state.field(marks).breakpoints);
  return RangeSet.of(
    marked.map(({ at, style }) => new LineStyle(`breakpoint ${style}`).range(at.from)),
    true,
  );
}

function codeLineStyles(state: EditorState) {
  const lines = state.field(codeLines).filter((line) => line >= 1 && line <= state.doc.lines);
  return RangeSet.of(
    lines.map((line) => hasCode.range(state.doc.line(line).from)),
    true,
  );
}

export const drawMarks = [
  marks,
  codeLines,
  EditorView.decorations.compute([marks], decorate),
  lineNumberMarkers.compute([marks], breakpointStyles),
  lineNumberMarkers.compute([codeLines], codeLineStyles),
];
