// What can be done to an Agent and its conversation, for its menu and for the palette.

import { CircleStop, GitFork, History, MessageSquare, MessageSquarePlus, Settings2, Waypoints } from "lucide-react";
import { reveal } from "../../canvas/camera";
import { select } from "../../canvas/view";
import { core, type Node } from "../../ipc";
import { untilMirrored, useCore } from "../../ipc/store";
import { confirm } from "../../kit/Dialog";
import type { Action } from "../../kit/Menu";
import { openOverlay } from "../../kit/overlay";
import { toast } from "../../kit/toasts";
import { t } from "../../locales";
import { compose } from "../../panels/messages/state";
import { waitingFor } from "../../panels/messages/waiting";
import { chatSetUpActions } from "../../panels/models/actions";
import { isChat } from "../chat/drivers";
import { openSessions } from "../chat/sessions/SessionsDialog";
import { isCli } from "./clis";
import { showReach } from "./reach/state";
import { SettingsDialog } from "./SettingsDialog";

async function stopTurn({ id, label }: Node) {
  const count = waitingFor(id, useCore.getState().unsettled);
  await core.call("messages_abort", { node: id });
  if (count > 0) toast(t("team.stop.withdrawn", { label, count }));
}

async function fork(original: Node) {
  const id = await core.call("agents_fork", { node: original.id });
  await untilMirrored(() => useCore.getState().nodes.has(id));
  select(id, { focus: true });
  reveal(useCore.getState().nodes.get(id) ?? original, original);
}

const reset = ({ id, label }: Node) =>
  confirm({
    title: t("team.reset.title", { label }),
    description: t("team.reset.description"),
    action: t("team.reset.confirm"),
    submit: () => core.call("agents_reset", { node: id }).then(() => select(id, { focus: true })),
  });

/** Those that are offered only at certain times. */
export const turnCommands = () => ({
  stop: { id: "stop-turn", label: t("team.stop.action"), icon: CircleStop },
  fork: { id: "fork", label: t("team.fork"), icon: GitFork },
});

export function agentActions(node: Node): Action[] {
  if (node.kind !== "agent") return [];
  const status = useCore.getState().agents.get(node.id);
  const isInTurn = status?.state === "working" || status?.needs === "answer" || status?.needs === "approval";
  const commands = turnCommands();
  const actions = [
    isInTurn && node.driver !== "external" && { ...commands.stop, run: () => stopTurn(node) },
    { id: "write-message", label: t("messages.write"), icon: MessageSquare, run: () => compose(node.id) },
    status?.can_fork && { ...commands.fork, run: () => fork(node) },
    isChat(node) && {
      id: "show-conversations",
      label: t("sessions.show"),
      icon: History,
      run: () => openSessions({ node: node.id }),
    },
    (isCli(node) || isChat(node)) && {
      id: "new-conversation",
      label: t("team.reset.action"),
      icon: MessageSquarePlus,
      run: () => reset(node),
    },
    ...chatSetUpActions(node.id),
    { id: "show-reach", label: t("team.reach.action"), icon: Waypoints, run: () => showReach(node) },
    {
      id: "agent-settings",
      label: t("team.settings.action"),
      icon: Settings2,
      run: () => openOverlay(<SettingsDialog node={node} />),
    },
  ];
  return actions.filter((action) => !!action);
}
