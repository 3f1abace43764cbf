// Where each document is scrolled to, whether or not it has an editor just now.

import type { StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { DocumentSession } from "./session";

/** Counted from 1. */
export interface Place {
  line: number;
  column?: number;
}

/** Applied when a session next gets an editor. */
export const scrollPositions = new WeakMap<DocumentSession, StateEffect<unknown>>();

const within = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

/** Puts the cursor at the place, or as near to it as the text goes. */
export async function showPlace(session: DocumentSession, { line, column = 1 }: Place) {
  await session.refresh();
  const { doc } = session.state;
  const { from, to } = doc.line(within(line, 1, doc.lines));
  const anchor = within(from + column - 1, from, to);
  const effects = EditorView.scrollIntoView(anchor, { y: "center" });
  scrollPositions.set(session, effects);
  session.dispatch([session.state.update({ selection: { anchor }, effects })]);
}
