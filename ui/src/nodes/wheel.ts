// Gives the wheel to a node's content while that has the keyboard or fills the window, and to the canvas otherwise.

/** A ref callback for the element around a node's content. */
export function routeWheel(element: HTMLElement | null) {
  if (!element) return;
  const body = element;

  function toCanvas(event: WheelEvent) {
    const hasWheel =
      body.closest("[data-filled]") ?? body.closest(".react-flow__node")?.contains(document.activeElement);
    if (hasWheel && !event.ctrlKey) return;
    // A terminal would consume the event on its way up, so the canvas gets a copy instead.
    event.stopPropagation();
    event.preventDefault();
    body.parentElement?.dispatchEvent(new WheelEvent(event.type, event));
  }
  const keepFromCanvas = (event: WheelEvent) => event.stopPropagation();

  const listening = new AbortController();
  body.addEventListener("wheel", toCanvas, { capture: true, passive: false, signal: listening.signal });
  body.addEventListener("wheel", keepFromCanvas, { passive: true, signal: listening.signal });
  return () => listening.abort();
}
