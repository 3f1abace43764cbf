// What can be done to one node, for its menu and for the palette.

import { Copy, FolderOpen, Pencil, RotateCw, Save, Square, Trash2 } from "lucide-react";
import { reveal } from "../canvas/camera";
import { removeNodes } from "../canvas/removal";
import { useView } from "../canvas/view";
import { core, desktop, isDesktop, type Node } from "../ipc";
import { useCore } from "../ipc/store";
import { copy } from "../kit/clipboard";
import type { Action } from "../kit/Menu";
import { isMac, type Shortcut } from "../kit/shortcuts";
import { t } from "../locales";
import { documentStatus, sessionOf } from "./document/sessions";
import { restart } from "./terminal/process";

export const REMOVE_SHORTCUT: Shortcut = { code: isMac ? "Backspace" : "Delete", bare: true };

export function nodeActions(node: Node): Action[] {
  const { id } = node;
  const pty = useCore.getState().ptys.get(id);
  const run = pty?.run;
  const isOnDisk = node.kind === "file" || node.kind === "specification";
  const actions: (Action | false | undefined)[] = [
    {
      id: "rename",
      label: t("node.rename"),
      icon: Pencil,
      shortcut: { code: "F2", bare: true },
      run() {
        reveal(node);
        useView.setState({ renaming: id });
      },
    },
    run && {
      id: "stop",
      label: t("terminal.stopRun"),
      icon: Square,
      run: () => core.call("runs_cancel", { id: run.id }),
    },
    pty && { id: "restart", label: t("terminal.restart"), icon: RotateCw, run: () => restart(id) },
    documentStatus(id)?.isDirty && {
      id: "save",
      label: t("document.save"),
      icon: Save,
      run: () => sessionOf(node).save(),
    },
    isOnDisk && { id: "copy-path", label: t("document.copyPath"), icon: Copy, run: () => copy(node.path) },
    isOnDisk &&
      isDesktop && { id: "reveal", label: t("document.reveal"), icon: FolderOpen, run: () => desktop.reveal(id) },
    {
      id: "remove",
      label: t("remove.fromCanvas"),
      icon: Trash2,
      shortcut: REMOVE_SHORTCUT,
      run: () => removeNodes([node]),
    },
  ];
  return actions.filter((action) => !!action);
}
