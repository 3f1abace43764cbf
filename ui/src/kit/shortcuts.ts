// Matches and names shortcuts. They use Ctrl+Shift, or Cmd on macOS, so that a terminal keeps every plain Ctrl chord.

/** An action's own keys, described once for every system. */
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

/** Exactly which keys are down. */
export interface Chord {
  code: string;
  ctrl: boolean;
  alt: boolean;
  shift: boolean;
  meta: boolean;
}

type Keys = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "shiftKey" | "metaKey" | "altKey">;

export const isMac = typeof navigator !== "undefined" && navigator.userAgent.includes("Mac");

export function chordOf({ code, macShift = false, bare, onCanvas, shift = false }: Shortcut, mac = isMac): Chord {
  const isShifted = bare || onCanvas ? shift : !mac || macShift;
  return { code, ctrl: !bare && !mac, alt: false, shift: isShifted, meta: !bare && mac };
}

export function pressed({ key, code, ctrlKey, altKey, shiftKey, metaKey }: Keys): Chord {
  // A letter is matched by what the layout prints. Shift changes what other keys print, so they go by position.
  const named = /^[a-z]$/i.test(key) ? `Key${key.toUpperCase()}` : code;
  return { code: named, ctrl: ctrlKey, alt: altKey, shift: shiftKey, meta: metaKey };
}

const MODIFIERS = ["ctrl", "alt", "shift", "meta"] as const;

export const sameChord = (a: Chord, b: Chord) => a.code === b.code && MODIFIERS.every((it) => a[it] === b[it]);

export const matches = (event: Keys, shortcut: Shortcut, mac = isMac) =>
  sameChord(pressed(event), chordOf(shortcut, mac));

const numbered = (from: number, count: number) => Array.from({ length: count }, (_, index) => from + index);
const NAMED = "Enter Space Tab Escape Backspace Delete Insert Home End PageUp PageDown".split(" ");

/** By code, every key that a shortcut can have, as it is written in the settings. */
const WRITTEN = new Map<string, string>([
  ..."ABCDEFGHIJKLMNOPQRSTUVWXYZ".split("").map((it) => [`Key${it}`, it] as const),
  ...numbered(0, 10).map((it) => [`Digit${it}`, `${it}`] as const),
  ...[...NAMED, ...numbered(1, 24).map((it) => `F${it}`)].map((it) => [it, it] as const),
  ...["Up", "Down", "Left", "Right"].map((it) => [`Arrow${it}`, it] as const),
  ...Object.entries({ Minus: "-", Equal: "=", BracketLeft: "[", BracketRight: "]", Backslash: "\\", Slash: "/" }),
  ...Object.entries({ Semicolon: ";", Quote: "'", Backquote: "`", Comma: ",", Period: "." }),
]);

const CAPS: Record<string, string> = {
  Equal: "+",
  Minus: "−",
  Enter: "↵",
  Backspace: "⌫",
  Delete: "Del",
  Escape: "Esc",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
};

const held = (chord: Chord, names: string[]) => names.filter((_, index) => chord[MODIFIERS[index]!]);

export function keyNames(chord: Chord): string[] {
  const modifiers = held(chord, isMac ? ["⌃", "⌥", "⇧", "⌘"] : ["Ctrl", "Alt", "Shift", "Super"]);
  return [...modifiers, CAPS[chord.code] ?? WRITTEN.get(chord.code) ?? chord.code];
}

/** As the settings have it, such as `Ctrl+Shift+K`. */
export const writeChord = (chord: Chord, mac = isMac) =>
  [...held(chord, ["Ctrl", "Alt", "Shift", mac ? "Cmd" : "Super"]), WRITTEN.get(chord.code) ?? chord.code].join("+");

const SPELLINGS = [/^(ctrl|control)$/, /^(alt|option)$/, /^shift$/, /^(cmd|command|super|meta)$/];

/** Takes any case and any order of modifiers. Absent if the text is not modifiers and then one key. */
export function readChord(text: string): Chord | undefined {
  const words = text.split("+").map((word) => word.trim().toLowerCase());
  const key = words.pop();
  const code = [...WRITTEN].find(([, name]) => name.toLowerCase() === key)?.[0];
  if (!code || !words.every((word) => SPELLINGS.some((it) => it.test(word)))) return undefined;
  const has = (index: number) => words.some((word) => SPELLINGS[index]!.test(word));
  return { code, ctrl: has(0), alt: has(1), shift: has(2), meta: has(3) };
}

/** Whether the app must leave the keys alone everywhere: they move the keyboard, or press what has it. */
export const isReserved = ({ code, ctrl, alt, meta }: Chord) =>
  !WRITTEN.has(code) || (!ctrl && !alt && !meta && /^(Tab|Escape|Enter|Space|Arrow.*)$/.test(code));

/** Whether a terminal or an editor has its own use for the keys. */
export function isNeededByText({ code, ctrl, alt, shift, meta }: Chord, mac = isMac): boolean {
  if (mac ? !meta : !meta && !(ctrl && shift)) return true;
  if (alt || (meta && ctrl)) return false;
  if (/^(KeyZ|ArrowLeft|ArrowRight|Home|End)$/.test(code)) return mac || ctrl;
  return mac ? !shift && /^Key[ACSVX]$/.test(code) : ctrl && /^Key[CV]$/.test(code);
}
