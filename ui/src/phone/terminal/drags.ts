// A finger on a terminal: it pans a grid that is larger than the screen, and past the grid's edge it scrolls.

import type { Terminal } from "@xterm/xterm";
import { cellSize, SCROLLBAR_WIDTH } from "../../nodes/terminal/screen/size";

/** A tap moves a little too. */
const SLOP = 8;
/** Columns that stay in sight beside the cursor. */
const MARGIN = 4;

const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));

/** Returns what brings the cursor into view, and keeps it there until the next drag. */
export function followDrags(terminal: Terminal, host: HTMLElement, signal: AbortSignal): () => void {
  const pan = { x: 0, y: 0 };
  let finger: { x: number; y: number; isDragging: boolean } | undefined;
  let unscrolled = 0;
  let followsCursor = true;

  function panTo(x: number, y: number) {
    const { width, height } = cellSize(terminal);
    const fullWidth = Math.max(host.clientWidth, terminal.cols * width + SCROLLBAR_WIDTH);
    pan.x = clamp(x, 0, fullWidth - host.clientWidth);
    pan.y = clamp(y, 0, terminal.rows * height - host.clientHeight);
    Object.assign(terminal.element!.style, { width: `${fullWidth}px`, translate: `${-pan.x}px ${-pan.y}px` });
  }

  function follow() {
    if (!followsCursor) return;
    const { width, height } = cellSize(terminal);
    const { cursorX, cursorY } = terminal.buffer.active;
    panTo((cursorX + MARGIN) * width - host.clientWidth, (cursorY + MARGIN) * height - host.clientHeight);
  }

  function scroll(lines: number, { clientX, clientY }: Touch) {
    const isOwnHistory = terminal.buffer.active.type === "normal" && terminal.modes.mouseTrackingMode === "none";
    if (isOwnHistory) return terminal.scrollLines(lines);
    // xterm.js turns a wheel into whatever the program has asked for.
    const notch = { deltaY: Math.sign(lines), deltaMode: WheelEvent.DOM_DELTA_LINE, clientX, clientY };
    for (let left = Math.abs(lines); left > 0; left--) terminal.element!.dispatchEvent(new WheelEvent("wheel", notch));
  }

  function onMove(event: TouchEvent) {
    const touch = event.touches[0];
    if (!finger || !touch || event.touches.length > 1) return;
    const [dx, dy] = [finger.x - touch.clientX, finger.y - touch.clientY];
    if (!finger.isDragging && Math.hypot(dx, dy) < SLOP) return;
    finger = { x: touch.clientX, y: touch.clientY, isDragging: true };
    followsCursor = false;

    const { viewportY, baseY } = terminal.buffer.active;
    const before = pan.y;
    panTo(pan.x + dx, viewportY < baseY ? pan.y : pan.y + dy);
    unscrolled += (dy - (pan.y - before)) / cellSize(terminal).height;
    const lines = Math.trunc(unscrolled);
    unscrolled -= lines;
    if (lines !== 0) scroll(lines, touch);
  }

  function onStart({ touches: [touch] }: TouchEvent) {
    finger = touch && { x: touch.clientX, y: touch.clientY, isDragging: false };
  }

  host.style.touchAction = "pinch-zoom";
  // A touch reports to the element that it began on, and the rows' elements are replaced as they scroll.
  host.querySelector<HTMLElement>(".xterm-rows")!.style.pointerEvents = "none";
  host.addEventListener("touchstart", onStart, { passive: true, signal });
  host.addEventListener("touchmove", onMove, { passive: true, signal });
  terminal.onWriteParsed(follow);

  return () => {
    followsCursor = true;
    follow();
  };
}
