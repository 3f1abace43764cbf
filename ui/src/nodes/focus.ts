// Moves the keyboard into a node's content, and out again.

import { useEffect } from "react";
import { useView } from "../canvas/view";
import type { NodeId } from "../ipc";
import { onOverlayOpened } from "../kit/overlay";

/** Calls `focus` when the node is asked to take the keyboard, or on mounting if it was asked before. */
export function useFocusRequest(node: NodeId, focus: (node: NodeId) => void) {
  const isWanted = useView((view) => view.wantsFocus === node);
  useEffect(() => {
    if (!isWanted) return;
    // The dialog that made the request traps the keyboard until it has closed.
    const timer = setTimeout(() => {
      focus(node);
      useView.setState({ wantsFocus: undefined });
    });
    return () => clearTimeout(timer);
  }, [isWanted, focus, node]);
}

/** Puts the keyboard on the node itself, where the arrow keys move it and Delete removes it. */
export function focusFrame(node: NodeId) {
  document
    .querySelector<HTMLElement>(`.react-flow__node[data-id="${CSS.escape(node)}"]`)
    ?.focus({ preventScroll: true });
}

/** For a node that may have yet to be drawn. */
export function focusFrameSoon(node: NodeId) {
  useView.setState({ focused: node });
  let frames = 60;
  function tryFocus() {
    focusFrame(node);
    const isThere = document.activeElement?.getAttribute("data-id") === node;
    if (!isThere && frames-- > 0) requestAnimationFrame(tryFocus);
  }
  setTimeout(tryFocus);
}

// A request that no content has answered must not take the keyboard later, from wherever the user has moved on to.
const forgetRequest = () => useView.getState().wantsFocus && useView.setState({ wantsFocus: undefined });
onOverlayOpened(forgetRequest);
window.addEventListener("pointerdown", forgetRequest, true);
window.addEventListener("keydown", ({ key }) => key === "Tab" && forgetRequest(), true);
