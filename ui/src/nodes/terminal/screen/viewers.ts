// The viewers that are open, for what starts outside one: a shortcut, the palette or a dropped file.

import { ArrowDownToLine, ArrowUpToLine, Copy, Search } from "lucide-react";
import type { NodeId } from "../../../ipc";
import { createMapStore } from "../../../kit/mapStore";
import type { Action } from "../../../kit/Menu";
import { t } from "../../../locales";
import type { Viewer } from "./viewer";

export const useViewers = createMapStore<Viewer>();

/** The node whose terminal `element` is part of. */
export const screenAround = (element: Element | null) => element?.closest<HTMLElement>("[data-screen]")?.dataset.screen;

export const screenCommands = () => ({
  find: { id: "find", label: t("terminal.find.label"), icon: Search, shortcut: { code: "KeyF" } },
  previous: {
    id: "previous-command",
    label: t("terminal.marks.previous"),
    icon: ArrowUpToLine,
    shortcut: { code: "ArrowUp" },
  },
  next: { id: "next-command", label: t("terminal.marks.next"), icon: ArrowDownToLine, shortcut: { code: "ArrowDown" } },
  copy: { id: "copy-output", label: t("terminal.marks.copy"), icon: Copy, shortcut: { code: "KeyY", macShift: true } },
});

export function screenActions(node: NodeId | undefined): Action[] {
  const viewer = node && useViewers.get(node);
  if (!viewer) return [];
  const { commands } = viewer;
  const { find, previous, next, copy } = screenCommands();
  const onCommands = [
    { ...previous, run: commands.previous },
    { ...next, run: commands.next },
    { ...copy, run: () => commands.copyOutput() },
  ];
  return [{ ...find, run: viewer.find }, ...(commands.exist() ? onCommands : [])];
}
