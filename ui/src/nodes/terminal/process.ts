// Ends and restarts the processes of a Terminal or a hosted Agent, asking first if that would end work in progress.

import { select } from "../../canvas/view";
import { core, type NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { confirm, listLosses } from "../../kit/Dialog";
import { t } from "../../locales";
import { isRunning, workIn } from "./work";

/** Asks once for all of them. */
export async function restartAll(ids: NodeId[], done?: () => void) {
  const nodes = ids.flatMap((id) => useCore.getState().nodes.get(id) ?? []);

  async function submit() {
    await Promise.all(nodes.map(({ id }) => core.call("pty_restart", { node: id })));
    done?.();
  }

  const work = nodes.flatMap((node) =>
    node.kind === "agent" && isRunning(node.id) ? t("agent.losesConversation", { label: node.label }) : workIn(node),
  );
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
