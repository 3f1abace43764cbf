// Takes typed and composed text from the browser's own events. xterm.js instead compares its text area after a timer
// and reads key names, which loses or repeats characters from dead keys and input methods.

import type { Terminal } from "@xterm/xterm";
import { isMac } from "../../../kit/shortcuts";

const INPUT_METHOD_KEY_CODE = 229;
/** An on-screen keyboard may give these keys no name, and say only what they would do. */
const UNNAMED_KEYS: Partial<Record<string, string>> = { deleteContentBackward: "\x7f", insertLineBreak: "\r" };

/** Whether the key's effect will arrive as text, so that xterm.js must leave it alone. */
export function makesText(event: KeyboardEvent): boolean {
  if (event.type !== "keydown") return event.type === "keypress";
  const { key, keyCode, isComposing, ctrlKey, altKey, metaKey } = event;
  if (isComposing || keyCode === INPUT_METHOD_KEY_CODE || key === "Dead" || key === "AltGraph") return true;
  // An input method may turn the key "u" into "ú". On macOS, a held key would open the accent menu and not repeat.
  return !isMac && key.length === 1 && !ctrlKey && !altKey && !metaKey;
}

export function takeText(terminal: Terminal, host: HTMLElement, signal: AbortSignal) {
  const textarea = terminal.textarea!;
  const draft = document.createElement("div");
  draft.className = "composing";
  textarea.after(draft);

  function show(text: string) {
    // xterm.js keeps the text area on the cursor.
    const { left, top, lineHeight } = textarea.style;
    const { fontFamily, fontSize } = terminal.options;
    Object.assign(draft.style, { left, top, lineHeight, fontFamily, fontSize: `${fontSize}px` });
    draft.textContent = text;
  }

  function take<K extends keyof HTMLElementEventMap>(type: K, handle?: (event: HTMLElementEventMap[K]) => void) {
    const listener = (event: HTMLElementEventMap[K]) => {
      event.stopPropagation();
      handle?.(event);
    };
    host.addEventListener(type, listener, { capture: true, signal });
  }

  take("compositionstart", () => terminal.scrollToBottom());
  take("compositionupdate", ({ data }) => show(data));
  take("compositionend", ({ data }) => {
    show("");
    if (data) terminal.input(data);
  });
  take("beforeinput", (event) => {
    const data = event.inputType === "insertText" ? event.data : UNNAMED_KEYS[event.inputType];
    if (event.isComposing || !data) return;
    event.preventDefault();
    terminal.input(data);
  });
  take("input");
}
