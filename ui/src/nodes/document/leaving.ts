// Saves when the user leaves a node. Its own header, a menu or a dialog is not away: "Discard changes" is there.

import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { isOverlayOpen } from "../../kit/overlay";

export function saveOnLeaving(save: () => void): Extension {
  let waiting: AbortController | undefined;

  function blur({ relatedTarget }: FocusEvent, view: EditorView) {
    const frame = view.dom.closest(".react-flow__node");
    const isNear = (target: EventTarget | null) =>
      target instanceof Element &&
      (isOverlayOpen() || frame?.contains(target) || target.closest("[role=dialog], [role=menu]"));
    function leave() {
      waiting?.abort();
      save();
    }
    if (!isNear(relatedTarget)) return leave();

    waiting?.abort();
    const { signal } = (waiting = new AbortController());
    // A menu that closes can drop the keyboard without any event, so the next click or key counts too.
    for (const type of ["focusin", "pointerdown", "keydown"])
      window.addEventListener(type, ({ target }) => isNear(target) || leave(), { capture: true, signal });
    window.addEventListener("blur", leave, { signal });
  }

  return EditorView.domEventObservers({ blur, focus: () => waiting?.abort() });
}
