// Moves through a terminal's commands, and says which of them are in sight.

import type { Terminal } from "@xterm/xterm";
import { copy } from "../../../kit/clipboard";
import { toast } from "../../../kit/toasts";
import { t } from "../../../locales";
import { type Command, Marks } from "./marks";

export interface ShownCommand extends Pick<Command, "id" | "code" | "author"> {
  /** From the top of what is shown. */
  row: number;
  /** Whether the user has jumped to it. */
  isCurrent: boolean;
}

export type Commands = ReturnType<typeof followCommands>;

export function followCommands(terminal: Terminal, show: (commands: ShownCommand[]) => void) {
  const marks = new Marks(terminal, redraw);
  let currentId: string | undefined;
  let shown = "[]";
  let isStale = false;

  /** A mark changes no cell, so by itself it would not be drawn. */
  function redraw() {
    if (!isStale) terminal.refresh(0, 0);
    isStale = true;
  }

  const list = () => (terminal.buffer.active.type === "normal" ? marks.list() : []);
  const rowOf = ({ start }: Command) => start.line - terminal.buffer.active.viewportY;
  const isInSight = (command: Command) => rowOf(command) >= 0 && rowOf(command) < terminal.rows;
  const current = () => list().find((command) => command.id === currentId && isInSight(command));

  /** Without an id, the command that the user has jumped to, or else the last. */
  const chosen = (id?: string) => (id === undefined ? (current() ?? list().at(-1)) : list().find((it) => it.id === id));

  terminal.onRender(() => {
    isStale = false;
    const commands = list()
      .filter(isInSight)
      .map((it) => ({ id: it.id, code: it.code, author: it.author, row: rowOf(it), isCurrent: it.id === currentId }));
    const description = JSON.stringify(commands);
    if (description !== shown) show(commands);
    shown = description;
  });

  function goTo(command?: Command) {
    currentId = command?.id;
    if (command) terminal.scrollToLine(command.start.line);
    else terminal.scrollToBottom();
    redraw();
  }

  /** The row that a jump starts from. */
  function origin(): number {
    const { viewportY, baseY, length } = terminal.buffer.active;
    return current()?.start.line ?? (viewportY === baseY ? length : viewportY);
  }

  return {
    clear: () => marks.clear(),
    exist: () => list().length > 0,
    previous() {
      const from = origin();
      goTo(list().findLast(({ start }) => start.line < from) ?? list()[0]);
    },
    next() {
      const from = origin();
      goTo(list().find(({ start }) => start.line > from));
    },
    leave() {
      if (currentId !== undefined) redraw();
      currentId = undefined;
    },
    /** Its prompt and its text, and then its output. */
    transcript(id?: string) {
      const command = chosen(id);
      return command && { code: command.code, text: marks.output({ ...command, lines: 0 }) };
    },
    copyOutput(id?: string) {
      const command = chosen(id);
      const output = command && marks.output(command);
      if (output) copy(output);
      else toast(t("terminal.marks.noOutput"));
    },
  };
}
