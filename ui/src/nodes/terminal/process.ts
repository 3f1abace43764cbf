// Ends and restarts the processes of a Terminal or a hosted Agent, asking first if that would end work in progress.

import { select } from "../../canvas/view";
import { core, type Node, type NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { confirm, listLosses } from "../../kit/Dialog";
import { t } from "../../locales";
import { isCli } from "../agent/clis";
import { isRunning, workIn } from "./work";

function lostByRestart(node: Node): string[] {
  if (node.kind !== "agent" || !isRunning(node.id)) return workIn(node);
  const { id, label } = node;
  if (!isCli(node)) return [t("agent.losesConversation", { label })];
  const { state, needs, has_draft } = useCore.getState().agents.get(id) ?? {};
  const isAtRest = state === "idle" || state === "starting" || needs === "start" || needs === "set_up";
  return isAtRest && !has_draft ? [] : [t("team.restartStops", { label })];
}

/** Asks once for all of them. */
export async function restartAll(ids: NodeId[], done?: () => void) {
  const nodes = ids.flatMap((id) => useCore.getState().nodes.get(id) ?? []);

  async function submit() {
    await Promise.all(nodes.map(({ id }) => core.call("pty_restart", { node: id })));
    done?.();
  }

  const work = nodes.flatMap(lostByRestart);
  if (work.length === 0) return submit();
  confirm({
    title: t("terminal.confirmRestart", { labels: nodes.map(({ label }) => label) }),
    description: listLosses(work),
    action: t("terminal.restart"),
    submit,
  });
}

/** Gives the node the keyboard afterwards. */
export const restart = (id: NodeId) => restartAll([id], () => select(id, { focus: true }));

/** Without a pid, all of them. */
export const endLeftovers = (node: NodeId, pid?: number) => core.call("pty_end_leftovers", { node, pid });
