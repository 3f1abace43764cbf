// Gives the current theme's colours to xterm.js, and to the core, which answers the programs that ask.

import type { ITerminalOptions, ITheme } from "@xterm/xterm";
import { core } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { onThemeChange, token } from "../../../kit/theme";
import { attempt } from "../../../kit/toasts";

const ANSI = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];

const READABLE_CONTRAST = 4.5;

export function terminalColors(): ITerminalOptions {
  // Programs assume bright colours, and put black text on ones that the light theme has to make dark.
  return { theme: palette(), minimumContrastRatio: token("color-scheme") === "light" ? READABLE_CONTRAST : 1 };
}

function palette(): ITheme {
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
    selectionInactiveBackground: token("--color-selection"),
  };
}

/** The build shortens a token such as `#ffffff` to `#fff`. */
function channels(name: string): [number, number, number] {
  const digits = token(name).slice(1);
  const value = parseInt(digits.length === 3 ? digits.replace(/./g, "$&$&") : digits, 16);
  return [value >> 16, (value >> 8) & 0xff, value & 0xff];
}

export function reportColors() {
  const isHeard = ({ workspace, outage } = useCore.getState()) => workspace !== undefined && !outage;
  function report() {
    const colors = { foreground: channels("--color-ink"), background: channels("--color-surface") };
    if (isHeard()) attempt(core.call("pty_set_colors", colors));
  }
  onThemeChange(report);
  useCore.subscribe((_, before) => isHeard(before) || report());
}
