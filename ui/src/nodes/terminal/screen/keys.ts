// The few keys, and the paste, that a terminal treats differently from xterm.js.

import type { Terminal } from "@xterm/xterm";
import { copy } from "../../../kit/clipboard";
import { matches } from "../../../kit/shortcuts";
import { makesText, takeText } from "./text";

/** Returns whether xterm.js should handle the key itself. */
function handleKey(event: KeyboardEvent, terminal: Terminal): boolean {
  if (makesText(event)) return false;
  if (event.type !== "keydown") return true;
  // Left alone, this key makes the browser send a paste event, which needs no permission to read the clipboard.
  if (matches(event, { code: "KeyV" })) return false;
  if (matches(event, { code: "KeyC" })) {
    if (terminal.hasSelection()) copy(terminal.getSelection());
  } else if (event.key === "Enter" && event.shiftKey && !event.ctrlKey && !event.altKey && !event.metaKey) {
    // Agents' prompts take a line feed for a new line, and shells take it for Enter.
    terminal.input("\n");
  } else {
    return true;
  }
  event.preventDefault();
  return false;
}

export function handleKeys(terminal: Terminal, host: HTMLElement, signal: AbortSignal) {
  terminal.attachCustomKeyEventHandler((event) => handleKey(event, terminal));
  takeText(terminal, host, signal);

  function paste(event: ClipboardEvent) {
    event.preventDefault();
    event.stopPropagation();
    // An Esc could end a bracketed paste early, and Ctrl-C abandon it. The rest would then run as typed.
    const text = event.clipboardData?.getData("text/plain").replace(/(?![\t\n\r])\p{Cc}/gu, "");
    if (text) terminal.paste(text);
  }
  host.addEventListener("paste", paste, { capture: true, signal });
}
