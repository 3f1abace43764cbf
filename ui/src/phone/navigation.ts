// Which node is open. The browser's history follows it and the dialogs, so that Back does what it does in any app.

import { create } from "zustand";
import { useView } from "../canvas/view";
import type { NodeId } from "../ipc";
import { useCore } from "../ipc/store";
import { closeOverlay, isOverlayOpen, onOverlayChange } from "../kit/overlay";
import { toast } from "../kit/toasts";
import { t } from "../locales";
import { isListed } from "./nodes";
import { nextStep, type Place } from "./steps";

const entry = () => (history.state ?? {}) as Place;

export const useOpened = create<{ id?: NodeId }>(() => ({ id: entry().node }));

/** Without a node, the list. */
export const open = (id: NodeId | undefined) => useOpened.setState({ id });

/** Whatever would bring a node into view on the canvas opens it here. */
function answerFocusRequest(id: NodeId) {
  if (id === useOpened.getState().id) return;
  const node = useCore.getState().nodes.get(id);
  useView.setState({ wantsFocus: undefined });
  if (node && !isListed(node)) toast(t("phone.needsRoom", { label: node.label }), true);
  else open(id);
}

function leaveIfRemoved() {
  const { id } = useOpened.getState();
  if (id !== undefined && !useCore.getState().nodes.has(id)) open(undefined);
}

export function followHistory(): () => void {
  /** Going back takes a moment, in which the history must be left alone. */
  let isGoingBack = false;

  function catchUp() {
    const step = nextStep(entry(), { node: useOpened.getState().id, isCovered: isOverlayOpen() });
    if (!step || isGoingBack) return;
    if (step.move === "back") {
      isGoingBack = true;
      return history.back();
    }
    history[`${step.move}State`](step.to, "");
    catchUp();
  }
  // One action may close a dialog and open a node.
  const catchUpSoon = () => queueMicrotask(catchUp);

  function onPopState() {
    if (!isGoingBack) {
      if (!entry().isCovered) closeOverlay();
      open(entry().node);
      leaveIfRemoved();
    }
    isGoingBack = false;
    catchUpSoon();
  }

  window.addEventListener("popstate", onPopState);
  const subscriptions = [
    () => window.removeEventListener("popstate", onPopState),
    useOpened.subscribe(catchUpSoon),
    onOverlayChange(catchUpSoon),
    useCore.subscribe(({ nodes }, before) => nodes !== before.nodes && leaveIfRemoved()),
    useView.subscribe(({ wantsFocus }) => wantsFocus !== undefined && answerFocusRequest(wantsFocus)),
  ];
  leaveIfRemoved();
  catchUp();
  return () => subscriptions.forEach((end) => end());
}
