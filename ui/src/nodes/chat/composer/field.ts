// Edits a composer's text from outside the keyboard.

import type { NodeId } from "../../../ipc";
import { draftOf } from "./drafts";
import { spaced } from "./syntax";

const fieldOf = (node: NodeId) =>
  document.querySelector<HTMLTextAreaElement>(`textarea[data-composer-of="${CSS.escape(node)}"]`);

export const focusField = (node: NodeId) => fieldOf(node)?.focus({ preventScroll: true });

/** Puts words in place of the range, or else at the caret. It does not take the keyboard from elsewhere. */
export function insertWords(node: NodeId, words: string, range?: { start: number; end: number }) {
  const [field, draft] = [fieldOf(node), draftOf(node)];
  const before = draft.state.text;
  const caret = field?.selectionEnd ?? before.length;
  const { start, end, text } = spaced(before, range?.start ?? caret, range?.end ?? caret, words);
  const focused = document.activeElement;
  // Safari gives the keyboard to what is around a clicked button.
  if (field && (focused?.contains(field) || field.closest("[data-composer]")?.contains(focused))) {
    field.focus({ preventScroll: true });
    field.setSelectionRange(start, end);
    // No other way of inserting can be undone.
    if (document.execCommand("insertText", false, text)) return;
  }
  field?.setRangeText(text, start, end, "end");
  draft.write(before.slice(0, start) + text + before.slice(end));
}
