// Follows one drag of the pointer in the canvas's coordinates, and pans when it comes to the canvas's edge.

import { CANVAS_ID, panBy, toCanvas } from "../camera";
import type { Point } from "../geometry";

export interface Pointer {
  at: Point;
  /** From where the drag began. */
  by: Point;
  shiftKey: boolean;
  /** Ctrl or Cmd is held. */
  isFree: boolean;
}

export interface Drag {
  move(pointer: Pointer): void;
  end(isCancelled: boolean): void;
}

/** In pixels of the screen. */
const THRESHOLD = 3;
const PAN_EDGE = 16;
const PAN_PER_MS = 0.6;
const MAX_FRAME_MS = 50;

function stop(event: Event) {
  event.preventDefault();
  event.stopPropagation();
}

/** Keeps the page from an event that follows the present pointer event. */
export function swallow(type: "mousedown" | "click") {
  window.addEventListener(type, stop, true);
  setTimeout(() => window.removeEventListener(type, stop, true));
}

const pull = (at: number, low: number, high: number) => Number(at < low + PAN_EDGE) - Number(at > high - PAN_EDGE);

let isActive = false;
export const isDragging = () => isActive;

/** Calls `begin` once the pointer has moved, or `click` if it is let go first. Esc cancels. */
export function follow(press: PointerEvent, begin: () => Drag, click?: () => void) {
  const edges = document.getElementById(CANVAS_ID)!.getBoundingClientRect();
  const start = toCanvas({ x: press.clientX, y: press.clientY });
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  let onScreen = { x: press.clientX, y: press.clientY };
  let keys: Pick<MouseEvent, "shiftKey" | "ctrlKey" | "metaKey"> = press;
  let drag: Drag | undefined;
  let reported = "";
  let frameAt = performance.now();

  function report() {
    const at = toCanvas(onScreen);
    const by = { x: at.x - start.x, y: at.y - start.y };
    const pointer = { at, by, shiftKey: keys.shiftKey, isFree: keys.ctrlKey || keys.metaKey };
    if (reported !== (reported = JSON.stringify(pointer))) drag?.move(pointer);
  }

  // Once a frame, which also follows a camera that the wheel moves under a resting pointer.
  function frame() {
    if (listening.signal.aborted) return;
    const distance = Math.min(performance.now() - frameAt, MAX_FRAME_MS) * PAN_PER_MS;
    frameAt = performance.now();
    const [x, y] = [pull(onScreen.x, edges.left, edges.right), pull(onScreen.y, edges.top, edges.bottom)];
    if (x || y) panBy({ x: x * distance, y: y * distance });
    report();
    requestAnimationFrame(frame);
  }

  function move(event: PointerEvent) {
    if (event.pointerId !== press.pointerId) return;
    [onScreen, keys] = [{ x: event.clientX, y: event.clientY }, event];
    if (drag || Math.hypot(onScreen.x - press.clientX, onScreen.y - press.clientY) < THRESHOLD) return;
    isActive = true;
    drag = begin();
    frame();
  }

  function finish(isCancelled: boolean) {
    listening.abort();
    isActive = false;
    drag?.end(isCancelled);
  }

  function release(event: PointerEvent) {
    if (event.pointerId !== press.pointerId) return;
    if (drag) {
      report();
      swallow("click");
    } else click?.();
    finish(false);
  }

  function key(event: KeyboardEvent) {
    if (!drag) return;
    stop(event);
    if (event.key === "Escape") finish(true);
  }

  window.addEventListener("pointermove", move, options);
  window.addEventListener("pointerup", release, options);
  window.addEventListener("pointercancel", () => finish(true), options);
  window.addEventListener("keydown", key, options);
  // The drag would otherwise select the text that it passes over.
  window.addEventListener("selectstart", stop, options);
  window.addEventListener("dragstart", stop, options);
}
