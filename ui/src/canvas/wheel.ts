// Moves the camera once a frame, however often the wheel reports.
//
// WebKitGTK handles every waiting wheel event before it draws. If each one moved the camera, and so forced a layout,
// a spinning wheel or a touchpad could keep it from drawing at all.

import { noteMove } from "./camera";

const isAlike = (a: WheelEvent, b: WheelEvent) =>
  a.ctrlKey === b.ctrlKey && a.shiftKey === b.shiftKey && a.deltaMode === b.deltaMode;

/** Holds back the events that bubble to `pane`, and gives their sum to its parent, where React Flow listens. */
export function sumWheelByFrame(pane: Element): () => void {
  let held: WheelEvent[] = [];

  function release() {
    const last = held.at(-1);
    if (!last) return;
    const { clientX, clientY, ctrlKey, shiftKey, deltaMode } = last;
    const sum = (axis: "deltaX" | "deltaY") => held.reduce((total, event) => total + event[axis], 0);
    const turn = { clientX, clientY, ctrlKey, shiftKey, deltaMode, deltaX: sum("deltaX"), deltaY: sum("deltaY") };
    held = [];
    pane.parentElement?.dispatchEvent(new WheelEvent("wheel", { ...turn, view: window, cancelable: true }));
  }

  function hold(event: Event) {
    if (!(event instanceof WheelEvent)) return;
    event.preventDefault();
    event.stopPropagation();
    noteMove();
    if (held[0] && !isAlike(held[0], event)) release();
    if (held.push(event) === 1) requestAnimationFrame(release);
  }

  pane.addEventListener("wheel", hold, { passive: false });
  return () => pane.removeEventListener("wheel", hold);
}
