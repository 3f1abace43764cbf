// Matches and names shortcuts. They use Ctrl+Shift, or Cmd on macOS, so that a terminal keeps every plain Ctrl chord.

export interface Shortcut {
  /** A `KeyboardEvent.code`. */
  code: string;
  /** Needs Shift on macOS too, where Cmd alone has a meaning of its own with this key. */
  macShift?: boolean;
  /** Has no modifier, so it works only while no text has the keyboard. */
  bare?: boolean;
  /** Plain Ctrl, or Cmd on macOS, so it works only while the canvas itself has the keyboard. */
  onCanvas?: boolean;
  /** Adds Shift to `onCanvas` or `bare`. */
  shift?: boolean;
  /** Shown, but left to the webview, whose own event (such as `paste`) does the work. */
  native?: boolean;
}

type Keys = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "shiftKey" | "metaKey" | "altKey">;

export const isMac = typeof navigator !== "undefined" && navigator.userAgent.includes("Mac");

export function matches(event: Keys, shortcut: Shortcut, mac = isMac): boolean {
  const { code, macShift = false, bare, onCanvas, shift = false } = shortcut;
  // A letter is matched by what the layout prints. Shift changes what other keys print, so they go by position.
  const pressed = /^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : event.code;
  if (pressed !== code || event.altKey) return false;
  if (bare) return !event.ctrlKey && !event.metaKey && event.shiftKey === shift;
  return event.metaKey === mac && event.ctrlKey !== mac && event.shiftKey === (onCanvas ? shift : !mac || macShift);
}

const KEY_NAMES: Record<string, string> = {
  Equal: "+",
  Minus: "−",
  Enter: "↵",
  Backspace: "⌫",
  Delete: "Del",
  BracketLeft: "[",
  BracketRight: "]",
  ArrowUp: "↑",
  ArrowDown: "↓",
};

export function keyNames({ code, macShift, bare, onCanvas, shift }: Shortcut): string[] {
  const shifted = (bare || onCanvas ? shift : !isMac || macShift) ? [isMac ? "⇧" : "Shift"] : [];
  const modifiers = bare ? shifted : isMac ? [...shifted, "⌘"] : ["Ctrl", ...shifted];
  return [...modifiers, KEY_NAMES[code] ?? code.replace(/^(Key|Digit)/, "")];
}
