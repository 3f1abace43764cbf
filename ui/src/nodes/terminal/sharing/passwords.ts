// Calls the human to a Terminal where an agent's command has stopped at a password prompt.

import { goTo } from "../../../canvas/camera";
import { desktop, isDesktop, type NodeId } from "../../../ipc";
import { labelOf, useCore } from "../../../ipc/store";
import { attempt, summon } from "../../../kit/toasts";
import { t } from "../../../locales";

function call(id: NodeId, agent: string): () => void {
  if (isDesktop) attempt(desktop.requestAttention());
  const label = labelOf(id);
  return summon(t("sharing.password.alert", { agent, label }), {
    label: t("actions.goTo", { label }),
    run() {
      const node = useCore.getState().nodes.get(id);
      if (node) goTo(node);
    },
  });
}

export function alertOnPasswords() {
  const withdrawals = new Map<NodeId, () => void>();
  useCore.subscribe(({ ptys }, before) => {
    if (ptys === before.ptys) return;
    for (const [node, withdraw] of withdrawals) {
      if (ptys.get(node)?.run?.needs === "password") continue;
      withdraw();
      withdrawals.delete(node);
    }
    for (const { node, run } of ptys.values()) {
      if (run?.needs === "password" && !withdrawals.has(node)) withdrawals.set(node, call(node, run.actor_label));
    }
  });
}
