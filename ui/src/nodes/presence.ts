// Follows which node the human is in.

import { create } from "zustand";
import type { NodeId } from "../ipc";

interface Presence {
  /** The node that has the keyboard, while the window has it. */
  node?: NodeId;
  /** Whether the keyboard was in a node's content when it was last on the canvas. */
  isInContent: boolean;
}

export const usePresence = create<Presence>(() => ({ isInContent: false }));

/** The node that has the whole page, and so the human's eyes wherever the keyboard is. */
let alone: NodeId | undefined;

function enter(element: EventTarget | null) {
  if (!(element instanceof Element) || !document.hasFocus()) return;
  const node = element.closest<HTMLElement>(".react-flow__node")?.dataset.id ?? alone;
  usePresence.setState(node ? { node, isInContent: element.closest("[data-content]") !== null } : { node });
}

const leave = () => usePresence.setState({ node: document.hasFocus() ? alone : undefined });

/** Returns what ends that. */
export function showAlone(node: NodeId): () => void {
  alone = node;
  leave();
  return () => {
    alone = undefined;
    leave();
  };
}

window.addEventListener("focusin", ({ target }) => enter(target));
window.addEventListener("focus", () => enter(document.activeElement));
window.addEventListener("focusout", ({ relatedTarget }) => relatedTarget || leave());
window.addEventListener("blur", leave);
