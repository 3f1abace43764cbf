// Tells the styles which part of the page can be seen. An on-screen keyboard covers the rest, and `dvh` does not know.

/** Less than any keyboard, and more than a browser's own bars. */
const KEYBOARD_HEIGHT = 120;

export function followViewport(): () => void {
  const root = document.documentElement;
  const listening = new AbortController();

  function update() {
    // A pinch shrinks the visual viewport too, and must magnify the page as it is.
    if (!visualViewport || visualViewport.scale > 1.01) return;
    root.style.setProperty("--seen-top", `${visualViewport.offsetTop}px`);
    root.style.setProperty("--seen-height", `${visualViewport.height}px`);
    root.toggleAttribute("data-keyboard", root.clientHeight - visualViewport.height > KEYBOARD_HEIGHT);
  }
  for (const type of ["resize", "scroll"]) visualViewport?.addEventListener(type, update, listening);
  update();
  return () => listening.abort();
}
