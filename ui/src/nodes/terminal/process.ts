// Ends and restarts the processes of a Terminal or a hosted Agent, asking first if that would end work in progress.

import { select } from "../../canvas/view";
import { core, type NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { confirm } from "../../kit/Dialog";
import { t } from "../../locales";
import { workIn } from "./work";

export async function restart(id: NodeId) {
  const node = useCore.getState().nodes.get(id);
  if (!node) return;

  async function submit() {
    await core.call("pty_restart", { node: id });
    select(id, { focus: true });
  }

  const work = workIn(node);
  if (work.length === 0) return submit();
  confirm({
    title: t("terminal.confirmRestart", { label: node.label }),
    description: work.join("\n"),
    action: t("terminal.restart"),
    submit,
  });
}

/** Without a pid, all of them. */
export const endLeftovers = (node: NodeId, pid?: number) => core.call("pty_end_leftovers", { node, pid });
