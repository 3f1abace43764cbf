// Gives xterm.js the current theme's colours.

import type { ITheme } from "@xterm/xterm";
import { token } from "../../kit/theme";

const ANSI = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];

export function terminalColors(): ITheme {
  const ansi = ANSI.flatMap((name) => [
    [name.toLowerCase(), token(`--ansi-${name.toLowerCase()}`)],
    [`bright${name}`, token(`--ansi-bright-${name.toLowerCase()}`)],
  ]);
  return {
    ...Object.fromEntries(ansi),
    background: token("--color-surface"),
    foreground: token("--color-ink"),
    cursor: token("--color-ink"),
    cursorAccent: token("--color-surface"),
    selectionBackground: token("--color-selection"),
  };
}
