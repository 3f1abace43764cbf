// Takes what is pasted on the canvas, and shows when the canvas would take a drop.

import { FileDown } from "lucide-react";
import { useEffect } from "react";
import { isDesktop } from "../../ipc";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { paste, readPaste } from "./copying";
import { useIsDropTarget } from "./dropping";
import { canvasHasKeyboard } from "../keyboard";

function listenForPaste(): () => void {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  // On Linux the middle button, which pans, also pastes whatever text was last selected.
  let isMiddleButton = false;
  // A key that is held down must not start a shell for every repeat.
  let isRepeat = false;

  function onKeyDown(event: KeyboardEvent) {
    isMiddleButton = false;
    isRepeat = event.repeat;
  }

  function onPaste(event: ClipboardEvent) {
    if (!canvasHasKeyboard() || !event.clipboardData) return;
    event.preventDefault();
    event.stopPropagation();
    if (isMiddleButton || isRepeat) return;
    attempt(readPaste(event).whole.then(paste));
  }

  window.addEventListener("pointerdown", ({ button }) => (isMiddleButton = button === 1), options);
  window.addEventListener("keydown", onKeyDown, options);
  window.addEventListener("keyup", () => (isRepeat = false), options);
  window.addEventListener("paste", onPaste, options);
  return () => listening.abort();
}

export function Intake() {
  useEffect(listenForPaste, []);
  if (!useIsDropTarget()) return null;
  return (
    <div className="pointer-events-none absolute inset-0 z-10 flex items-start justify-center border-2 border-accent p-4">
      <p role="status" className="floating flex items-center gap-2 px-3 py-2">
        <FileDown size={14} className="text-accent" />
        {t(isDesktop ? "transfer.drop.hint" : "transfer.drop.browserHint")}
      </p>
    </div>
  );
}
