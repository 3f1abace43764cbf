// Corrects mouse positions for xterm.js, which does not know that the canvas is zoomed.

/** Rewrites the events that `screen` gets, and those of a drag that began on it, until `signal` aborts. */
export function unzoomPointer(screen: HTMLElement, signal: AbortSignal) {
  let isDragging = false;

  function correct(event: MouseEvent) {
    const isInside = event.target instanceof Node && screen.contains(event.target);
    // Other elements need true positions for a drag of their own that passes over the terminal.
    const isMine = isDragging || (isInside && (event.type === "mousedown" || event.buttons === 0));
    if (event.type === "mousedown") isDragging = isInside && event.button !== 1;
    if (event.type === "mouseup") isDragging = false;
    if (!isMine || (event.type === "wheel" && event.ctrlKey)) return;

    const { left, top, width } = screen.getBoundingClientRect();
    const scale = width / screen.offsetWidth;
    Object.defineProperties(event, {
      clientX: { value: left + (event.clientX - left) / scale, configurable: true },
      clientY: { value: top + (event.clientY - top) / scale, configurable: true },
    });
  }

  for (const type of ["mousedown", "mousemove", "mouseup", "wheel"] as const) {
    window.addEventListener(type, correct, { capture: true, passive: true, signal });
  }
}
