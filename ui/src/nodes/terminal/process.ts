// Restarts the process in a Terminal or a hosted Agent, asking first if that would end work in progress.

import { select } from "../../canvas/view";
import { core, type NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { confirm } from "../../kit/Dialog";
import { t } from "../../locales";

export async function restart(id: NodeId) {
  const { ptys, nodes } = useCore.getState();
  const [pty, node] = [ptys.get(id), nodes.get(id)];
  if (!node) return;
  const running = pty?.process.state === "running" && (node.kind === "agent" ? node.label : pty.foreground);

  async function submit() {
    await core.call("pty_restart", { node: id });
    select(id, { focus: true });
  }

  if (!running) return submit();
  confirm({
    title: t("terminal.confirmRestart.title", { label: node.label }),
    description: t("terminal.confirmRestart.description", { command: running }),
    action: t("terminal.restart"),
    submit,
  });
}
