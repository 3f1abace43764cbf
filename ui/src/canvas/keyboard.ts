// Tells whether the canvas itself has the keyboard, rather than a terminal, an editor or a dialog.

import { isOverlayOpen } from "../kit/overlay";

export function canvasHasKeyboard(focused: EventTarget | null = document.activeElement ?? document.body): boolean {
  return (
    !isOverlayOpen() && focused instanceof Element && focused.matches("body, .react-flow__node, [data-group-frame]")
  );
}
