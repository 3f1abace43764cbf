// Zooms by a trackpad's pinch where that does not arrive as a wheel with Ctrl.
//
// WebKit on macOS has gesture events. WebKitGTK tells a page nothing, so the desktop app passes the pinch on itself.

import { zoomAround } from "./camera";

/** `scale` counts from the start of the pinch. */
type GestureEvent = Event & { scale: number; clientX: number; clientY: number };

declare global {
  interface WindowEventMap {
    gesturestart: GestureEvent;
    gesturechange: GestureEvent;
    gestureend: GestureEvent;
    /** `factor` counts from the previous event. */
    "patchbay-pinch": CustomEvent<{ x: number; y: number; factor: number }>;
  }
}

export function listenToPinch(canvas: HTMLElement, signal: AbortSignal) {
  let scale: number | undefined;
  const options = { capture: true, passive: false, signal };

  function zoom(x: number, y: number, factor: number) {
    const isOverCanvas = canvas.contains(document.elementFromPoint(x, y));
    if (isOverCanvas && factor > 0 && Number.isFinite(factor)) zoomAround({ x, y }, factor);
  }

  function onGesture(event: GestureEvent) {
    event.preventDefault();
    if (event.type === "gesturechange") zoom(event.clientX, event.clientY, event.scale / (scale ?? 1));
    scale = event.type === "gestureend" ? undefined : event.scale;
  }

  // Safari may report one pinch both ways.
  function dropEcho(event: WheelEvent) {
    if (scale === undefined || !event.ctrlKey) return;
    event.preventDefault();
    event.stopPropagation();
  }

  for (const type of ["gesturestart", "gesturechange", "gestureend"] as const)
    window.addEventListener(type, onGesture, options);
  canvas.addEventListener("wheel", dropEcho, options);
  window.addEventListener("patchbay-pinch", ({ detail }) => zoom(detail.x, detail.y, detail.factor), options);
}
