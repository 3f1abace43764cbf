// What the keys that a phone lacks send to a terminal.

const ARROWS = { left: "D", down: "B", up: "A", right: "C" };

/** A full-screen program may have asked for the "application" form. */
export const arrow = (direction: keyof typeof ARROWS, isApplicationMode: boolean) =>
  `\x1b${isApplicationMode ? "O" : "["}${ARROWS[direction]}`;

/** What a key sends with Ctrl held. Absent for what is not one key, such as a paste or a report of focus. */
export function withCtrl(data: string): string | undefined {
  if (/^[@-_a-z ]$/.test(data)) return String.fromCharCode(data.charCodeAt(0) & 0x1f);
  if (data.startsWith("\x1b") && /^[[O][A-D]$/.test(data.slice(1))) return `\x1b[1;5${data.at(-1)}`;
  return data.length === 1 ? data : undefined;
}
