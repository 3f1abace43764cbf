// The commands in a terminal's buffer, as the core's marks report them: where each is, who ran it and what it printed.

import type { IBuffer, IMarker, Terminal } from "@xterm/xterm";
import { logicalLine, readCells } from "./lines";

const MARK_OSC = 7771;
/** xterm.js updates every marker for each line that leaves the history. */
const MAX_COMMANDS = 1000;

type Screen = Pick<Terminal, "buffer" | "parser" | "registerMarker">;

export interface Command {
  id: string;
  start: IMarker;
  /** How many logical lines the command's own text takes. */
  lines: number;
  /** Absent until it has ended. */
  code?: number;
  /** An agent's label, or empty for the human. */
  author: string;
  /** Its output stops on this row, before this column. */
  end?: { row: IMarker; column?: number };
}

const exitCode = (text?: string) => (text ? Number(text) : undefined);

/** After output with no line end, fish prints `⏎` and zsh an inverse `%` or `#`, before the command counts as over. */
function endsInShellSign(output: string, buffer: IBuffer, row: number): boolean {
  if (!/[%#]$/.test(output)) return output.endsWith("⏎");
  const { text, cells } = readCells(buffer, { first: Math.max(0, row - 1), last: row });
  const end = cells[text.trimEnd().length - 1];
  const cell = end && buffer.getLine(end.y - 1)?.getCell(end.x - 1);
  return Boolean(cell?.isInverse() && cell.isBold());
}

export class Marks {
  #commands = new Map<string, Command>();

  constructor(
    private readonly screen: Screen,
    private readonly changed: () => void,
  ) {
    screen.parser.registerOscHandler(MARK_OSC, (payload) => {
      const [kind, id = "", up, size, code, ...author] = payload.split(";");
      if (screen.buffer.active.type !== "normal") return true;
      if (kind === "command") this.#begin(id, Number(up), Number(size), exitCode(code), author.join(";"));
      if (kind === "end") this.#end(id, Number(up), Number(size), exitCode(code));
      changed();
      return true;
    });
    // A full reset replaces the buffer and leaves the old one's markers alive.
    screen.parser.registerEscHandler({ final: "c" }, () => {
      this.clear();
      return false;
    });
  }

  /** From top to bottom. */
  list(): Command[] {
    return [...this.#commands.values()].sort((a, b) => a.start.line - b.start.line);
  }

  clear() {
    for (const { start } of this.#commands.values()) start.dispose();
    this.changed();
  }

  /** With soft wraps joined. Without an end, it runs to the next command or to the end of the buffer. */
  output({ start, lines, end }: Command): string {
    const buffer = this.#buffer;
    let first = start.line;
    for (let line = 0; line < lines; line++) first = logicalLine(buffer, first).last + 1;
    const known = end?.row.isDisposed === false ? end : undefined;
    const next = this.list().find((command) => command.start.line > start.line);
    const last = known?.row.line ?? (next?.start.line ?? buffer.length) - 1;

    let text = "";
    for (let row = first; row <= last; row++) {
      const line = buffer.getLine(row);
      if (row > first && !line?.isWrapped) text += "\n";
      text += line?.translateToString(true, 0, row === last ? known?.column : undefined) ?? "";
    }
    const trimmed = text.split("\n").map((line) => line.trimEnd());
    const output = trimmed.join("\n").trimEnd();
    return endsInShellSign(output, buffer, last) ? output.slice(0, -1) : output;
  }

  get #buffer(): IBuffer {
    return this.screen.buffer.normal;
  }

  get #cursorRow() {
    return this.#buffer.baseY + this.#buffer.cursorY;
  }

  #mark(row: number): IMarker | undefined {
    return row >= 0 ? this.screen.registerMarker(row - this.#cursorRow) : undefined;
  }

  #begin(id: string, up: number, lines: number, code: number | undefined, author: string) {
    this.#commands.get(id)?.start.dispose();
    const start = this.#mark(logicalLine(this.#buffer, this.#cursorRow - up).first);
    if (!start) return;
    const command: Command = { id, start, lines, code, author };
    this.#commands.set(id, command);
    start.onDispose(() => {
      command.end?.row.dispose();
      this.#commands.delete(id);
    });
    if (this.#commands.size > MAX_COMMANDS) this.#commands.values().next().value?.start.dispose();
  }

  #end(id: string, up: number, column: number, code: number | undefined) {
    const command = this.#commands.get(id);
    if (!command) return;
    command.code = code;
    command.end?.row.dispose();
    // The next prompt gets a row that the output has not begun, and redrawing it would erase a marker there.
    const row = this.#mark(this.#cursorRow - up - (column === 0 ? 1 : 0));
    command.end = row && { row, column: column || undefined };
  }
}
