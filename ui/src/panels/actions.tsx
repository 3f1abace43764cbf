// Every action of the app, as the palette lists them and the keyboard finds them.

import {
  BellRing,
  Cable,
  FolderOpen,
  LogOut,
  Maximize,
  Scan,
  Settings2,
  ShieldCheck,
  Trash2,
  Type,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import { arrangeActions } from "../canvas/arrange/actions";
import { fitAll, zoomIn, zoomOut, zoomTo } from "../canvas/camera";
import { wire } from "../canvas/edits";
import { pairOf, touches } from "../canvas/graph";
import { removeNodes } from "../canvas/removal";
import { transferActions } from "../canvas/transfer/actions";
import { selectedNodes, useView } from "../canvas/view";
import { isDesktop, type Node } from "../ipc";
import { useCore } from "../ipc/store";
import type { Action } from "../kit/Menu";
import { openOverlay } from "../kit/overlay";
import { t } from "../locales";
import { nodeActions, REMOVE_SHORTCUT } from "../nodes/actions";
import { focusFrame } from "../nodes/focus";
import { noteActions } from "../nodes/note/colors";
import { statusActions } from "../nodes/specification/status";
import { FontDialog } from "../nodes/terminal/FontDialog";
import { limitsAction } from "./activity/LimitsDialog";
import { activityAction } from "./activity/state";
import { appearanceActions } from "./appearance";
import { goToNextInNeed } from "./attention";
import { quitAction } from "./closing";
import { explorerActions } from "./explorer/state";
import { inboxAction, openInbox, stopAllAction } from "./inbox/Inbox";
import { messagesAction } from "./messages/state";
import { modelsActions } from "./models/actions";
import { pluginsAction } from "./plugins/open";
import { openRules } from "./rules/RulesDialog";
import { settingsActions } from "./settings/open";
import { shortcutsAction } from "./shortcuts/ShortcutsDialog";
import { specificationsActions } from "./specifications/actions";
import { trayActions } from "./tray";
import { voiceSettingsAction } from "./voice/actions";
import { WorkspacePicker } from "./WorkspacePicker";
import { furtherWorktreeActions, worktreesAction } from "./worktrees/actions";

export const viewActions = () =>
  ({
    zoomOut: { id: "zoom-out", label: t("actions.zoomOut"), icon: ZoomOut, shortcut: { code: "Minus" }, run: zoomOut },
    zoomIn: { id: "zoom-in", label: t("actions.zoomIn"), icon: ZoomIn, shortcut: { code: "Equal" }, run: zoomIn },
    actualSize: {
      id: "zoom-100",
      label: t("actions.actualSize"),
      icon: Scan,
      shortcut: { code: "Digit0" },
      run: () => zoomTo(1),
    },
    fit: { id: "fit", label: t("actions.fit"), icon: Maximize, shortcut: { code: "Digit1" }, run: fitAll },
    next: {
      id: "next",
      label: t("actions.nextInNeed"),
      icon: BellRing,
      shortcut: { code: "KeyJ" },
      run: () => goToNextInNeed(openInbox),
    },
  }) satisfies Record<string, Action>;

export const openWorkspaceAction = (): Action => ({
  id: "workspace",
  label: t("workspace.switch"),
  icon: FolderOpen,
  shortcut: { code: "KeyO" },
  run: () => openOverlay(<WorkspacePicker />),
});

export function appActions(): Action[] {
  const font = { id: "font", label: t("terminal.font.action"), icon: Type, run: () => openOverlay(<FontDialog />) };
  const rules = { id: "rules", label: t("rules.open"), icon: ShieldCheck, run: () => openRules() };
  return [
    ...arrangeActions(),
    ...transferActions(),
    ...explorerActions(),
    ...specificationsActions(),
    worktreesAction(),
    inboxAction(),
    messagesAction(),
    activityAction(),
    stopAllAction(),
    rules,
    limitsAction(),
    ...modelsActions(),
    pluginsAction(),
    ...(isDesktop ? [openWorkspaceAction()] : []),
    ...settingsActions(),
    ...appearanceActions(),
    font,
    voiceSettingsAction(),
    shortcutsAction(),
    ...(isDesktop ? [...trayActions(), quitAction()] : []),
  ];
}

/** Unless several are selected, the node that has the keyboard counts rather than the selected one. */
export function selectionActions(focused?: Node): Action[] {
  const selected = selectedNodes();
  if (selected.length > 1) {
    const label = t("remove.several", { count: selected.length });
    const remove = { id: "remove", label, icon: Trash2, shortcut: REMOVE_SHORTCUT, run: () => removeNodes(selected) };
    return focused ? [remove, leaveAction(focused)] : [remove];
  }
  const node = focused ?? selected[0];
  return node ? actionsOn(node) : [];
}

const leaveAction = (node: Node): Action => ({
  id: "leave",
  label: t("actions.leave"),
  icon: LogOut,
  shortcut: { code: "KeyX", macShift: true },
  run: () => focusFrame(node.id),
});

export function actionsOn(node: Node): Action[] {
  const statuses = node.kind === "specification" ? statusActions(node) : [];
  const rules = { id: "agent-rules", label: t("rules.openAgent"), icon: ShieldCheck, run: () => openRules(node.id) };
  return [
    ...nodeActions(node),
    ...furtherWorktreeActions(node),
    ...(node.kind === "agent" ? [rules] : []),
    leaveAction(node),
    ...statuses.map((it) => ({ ...it, label: t("specification.mark", { status: it.label }) })),
    ...noteActions(node),
  ];
}

/** Translates once for any number of nodes. */
export function phrase(key: "actions.goTo" | "actions.editWire" | "actions.wireTo"): (label: string) => string {
  const parts = t(key, { label: "\0" }).split("\0");
  return (label) => parts.join(label);
}

/** Makes a wire, or opens one, without a mouse. */
export function wireActions(from: Node): Action[] {
  const { nodes, connections } = useCore.getState();
  const wires = [...connections.values()].filter((it) => touches(it, from.id));
  const wireTo = new Map(wires.map(({ id, a, b }) => [a === from.id ? b : a, id]));
  const [editLabel, wireLabel] = [phrase("actions.editWire"), phrase("actions.wireTo")];
  return [...nodes.values()]
    .filter((to) => to.id !== from.id && pairOf(from.kind, to.kind))
    .map((to) => {
      const openWire = wireTo.get(to.id);
      const id = `wire-${to.id}`;
      return openWire
        ? { id, label: editLabel(to.label), icon: Settings2, run: () => useView.setState({ openWire }) }
        : { id, label: wireLabel(to.label), icon: Cable, run: () => wire(from, to) };
    });
}
