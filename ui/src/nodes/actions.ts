// What can be done to one node, for its menu and for the palette.

import { Copy, FolderOpen, Pencil, Save, Trash2 } from "lucide-react";
import { focusModeAction } from "../canvas/arrange/focusMode";
import { reveal } from "../canvas/camera";
import { removeNodes } from "../canvas/removal";
import { useView } from "../canvas/view";
import { desktop, isDesktop, type Node } from "../ipc";
import { copy } from "../kit/clipboard";
import type { Action } from "../kit/Menu";
import { isMac, type Shortcut } from "../kit/shortcuts";
import { t } from "../locales";
import { quoteActions } from "../panels/messages/quoting";
import { dictationActions } from "../panels/voice/actions";
import { agentActions } from "./agent/actions";
import { canvasEditingAction } from "./agent/canvasEditing";
import { worktreeActions } from "../panels/worktrees/actions";
import { changesActions } from "../panels/changes/actions";
import { planActions } from "./chat/composer/commands";
import { confinementActions } from "./confinement/actions";
import { documentActions } from "./document/actions";
import { documentStatus, sessionOf } from "./document/sessions";
import { monitorActions } from "./monitor/actions";
import { offeredScheduleActions } from "./schedule/actions";
import { terminalActions } from "./terminal/actions";
import { durableActions } from "./terminal/Durability";

export const REMOVE_SHORTCUT: Shortcut = { code: isMac ? "Backspace" : "Delete", bare: true };

export function nodeActions(node: Node): Action[] {
  const { id } = node;
  const isOnDisk = node.kind === "file" || node.kind === "specification";
  const actions: (Action | false | undefined)[] = [
    {
      id: "rename",
      label: t("node.rename"),
      icon: Pencil,
      // F2 is the group's while one is selected.
      shortcut: useView.getState().selectedGroups.size > 0 ? undefined : { code: "F2", bare: true },
      run() {
        reveal(node);
        useView.setState({ renaming: id });
      },
    },
    focusModeAction(node),
    ...(node.kind === "schedule" ? offeredScheduleActions(node) : []),
    ...monitorActions(node),
    ...changesActions(node),
    ...quoteActions(node),
    ...agentActions(node),
    ...planActions(id),
    ...dictationActions(id),
    ...terminalActions(node),
    ...confinementActions(node),
    ...durableActions(node),
    node.kind === "agent" && canvasEditingAction(node),
    ...worktreeActions(node),
    documentStatus(id)?.isDirty && {
      id: "save",
      label: t("document.save"),
      icon: Save,
      run: () => sessionOf(node).save(),
    },
    ...documentActions(node),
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
