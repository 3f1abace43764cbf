// Catches the keyboard when the part of a node that has it leaves the page. It would fall to the canvas, where keys
// that were meant for an editor or a shell remove and duplicate nodes.

import { CANVAS_ID } from "../canvas/camera";
import type { NodeId } from "../ipc";
import { useCore } from "../ipc/store";
import { isOverlayOpen, keyboardHolder } from "../kit/overlay";
import { t } from "../locales";
import { focusFrame } from "./focus";

let watched: { holder: Element; stop(): void } | undefined;

/** These hand the keyboard back, to something that may have gone by then. */
const isPassing = (element: Element | null) => isOverlayOpen() || !!element?.closest("[role=dialog], [role=menu]");

/** Watches `holder`, which has just taken the keyboard inside the node's `section`, until the user moves on. */
export function keepKeyboard(node: NodeId, section: Element, holder: Element) {
  // React also reports the focus of a menu that the node has opened.
  if (section.contains(holder)) watch(node, section, holder);
}

function watch(node: NodeId, section: Element, holder: Element) {
  if (watched?.holder === holder) return;
  watched?.stop();
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  /** A press elsewhere is about to move the keyboard, and may close an editor first. */
  let isPressedAway = false;

  function check() {
    const focused = document.activeElement;
    if ((holder.isConnected && keyboardHolder() === holder) || isPassing(focused)) return;
    // Asked first, since `stop` removes a parking spot that the keyboard is only just leaving.
    const isDropped = focused === document.body && !holder.isConnected && !isPressedAway;
    stop();
    // After a removal the canvas does get the keyboard, for the undo.
    if (isDropped && useCore.getState().nodes.has(node)) park(node, section);
  }

  // No event tells of the removal of a focused element. Watching only its ancestors leaves a terminal's output out.
  const removals = new MutationObserver(check);
  for (let it = holder.parentElement; it; it = it.parentElement) removals.observe(it, { childList: true });

  function stop() {
    removals.disconnect();
    listening.abort();
    watched = undefined;
    if (holder.matches("[data-parked]")) holder.remove();
  }
  watched = { holder, stop };

  function onPress({ target }: Event) {
    isPressedAway = target instanceof Element && !section.contains(target) && !isPassing(target);
  }
  window.addEventListener("pointerdown", onPress, options);
  window.addEventListener("pointerup", () => (isPressedAway = false), options);
  window.addEventListener("focusout", () => setTimeout(() => listening.signal.aborted || check()), options);
}

function park(node: NodeId, section: Element) {
  const spot = document.createElement("span");
  Object.assign(spot, { tabIndex: -1, role: "group", ariaLabel: t("viewers.parked"), className: "nokey sr-only" });
  spot.dataset.parked = "";
  spot.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    spot.blur();
    focusFrame(node);
  });
  // From very far away, no node is in the page.
  (section.isConnected ? section : document.getElementById(CANVAS_ID))?.append(spot);
  spot.focus({ preventScroll: true });
  watch(node, section, spot);
}
