// Remembers how each line ends in the file, while the editor sees only plain lines.

import { invertedEffects } from "@codemirror/commands";
import {
  type EditorState,
  MapMode,
  type Range,
  RangeSet,
  RangeValue,
  StateEffect,
  StateField,
  Text,
  type Transaction,
} from "@codemirror/state";

type LineEnd = "\n" | "\r\n" | "\r";

const NAMES = { "\n": "LF", "\r\n": "CRLF", "\r": "CR" } as const;
export type LineEndName = (typeof NAMES)[LineEnd] | "mixed";

/** Sits just before a line break, and goes when that is deleted. */
class Mark extends RangeValue {
  startSide = 1;
  endSide = 1;
  mapMode = MapMode.TrackAfter;

  constructor(readonly end: LineEnd) {
    super();
  }
}

export interface LineEnds {
  usual: LineEnd;
  /** The breaks that are not the usual one. */
  odd: RangeSet<Mark>;
}

export const setLineEnds = StateEffect.define<LineEnds>({
  map: ({ usual, odd }, changes) => ({ usual, odd: odd.map(changes) }),
});
const restoreMarks = StateEffect.define<RangeSet<Mark>>({ map: (marks, changes) => marks.map(changes) });

function marksIn(marks: RangeSet<Mark>, from = 0, to = Infinity): Range<Mark>[] {
  const found: Range<Mark>[] = [];
  for (const it = marks.iter(from); it.value && it.from < to; it.next()) found.push(it.value.range(it.from));
  return found;
}

/** A new line ends like the one that it was added to, so that one keeps its end too. */
function inherited(odd: RangeSet<Mark>, transaction: Transaction): Range<Mark>[] {
  const added: Range<Mark>[] = [];
  if (odd.size === 0 || transaction.isUserEvent("undo") || transaction.isUserEvent("redo")) return added;
  transaction.changes.iterChanges((fromA, _toA, fromB, _toB, inserted) => {
    const { to } = transaction.startState.doc.lineAt(fromA);
    const mark = marksIn(odd, to, to + 1)[0]?.value;
    for (let line = 1; mark && line < inserted.lines; line++) added.push(mark.range(fromB + inserted.line(line).to));
  });
  return added;
}

const field = StateField.define<LineEnds>({
  create: () => ({ usual: "\n", odd: RangeSet.empty }),
  update({ usual, odd }, transaction) {
    const { changes, effects } = transaction;
    const given = effects.findLast((effect) => effect.is(setLineEnds));
    if (given) return given.value;
    const restored = effects.flatMap((effect) => (effect.is(restoreMarks) ? marksIn(effect.value) : []));
    return { usual, odd: odd.map(changes).update({ add: [...inherited(odd, transaction), ...restored], sort: true }) };
  },
});

const undoing = invertedEffects.of(({ startState, changes, effects }): StateEffect<unknown>[] => {
  const before = startState.field(field);
  if (effects.some((effect) => effect.is(setLineEnds))) return [setLineEnds.of(before)];
  const deleted: Range<Mark>[][] = [];
  changes.iterChangedRanges((from, to) => deleted.push(marksIn(before.odd, from, to)));
  return deleted.flatMap((marks) => (marks.length > 0 ? restoreMarks.of(RangeSet.of(marks)) : []));
});

export const lineEnds = [field, undoing];

export function decode(content: string): { text: Text; ends: LineEnds } {
  const lines = content.split(/\r\n?|\n/);
  const breaks = (content.match(/\r\n?|\n/g) ?? []) as LineEnd[];
  const counts = { "\n": 0, "\r\n": 0, "\r": 0 };
  for (const end of breaks) counts[end]++;
  const usual = (["\n", "\r\n", "\r"] as const).reduce((most, end) => (counts[end] > counts[most] ? end : most));

  const odd: Range<Mark>[] = [];
  let at = -1;
  breaks.forEach((end, line) => {
    at += lines[line]!.length + 1;
    if (end !== usual) odd.push(new Mark(end).range(at));
  });
  return { text: Text.of(lines), ends: { usual, odd: RangeSet.of(odd) } };
}

/** The editor's text as the file is to hold it. */
export function encode(state: EditorState): string {
  const { doc } = state;
  const { usual, odd } = state.field(field);
  if (odd.size === 0) return doc.sliceString(0, doc.length, usual);

  const ends = new Map(marksIn(odd).map(({ from, value }) => [from, value.end]));
  const parts: string[] = [];
  let at = -1;
  for (const line of doc.iterLines()) {
    at += line.length + 1;
    const end = at === doc.length ? "" : (ends.get(at) ?? usual);
    // After a CR, the LF of an empty line would be read back as the rest of that CR.
    parts.push(line === "" && end === "\n" && parts.at(-1)?.endsWith("\r") ? "\r\n" : line + end);
  }
  return parts.join("");
}

export function lineEndName(state: EditorState): LineEndName {
  const { usual, odd } = state.field(field);
  return odd.size > 0 ? "mixed" : NAMES[usual];
}
