// Calls the human to a Terminal where a run has stopped at a password prompt.

import { goTo } from "../../../canvas/camera";
import type { NodeId } from "../../../ipc";
import { labelOf, useCore } from "../../../ipc/store";
import { notifyDesktop } from "../../../kit/desktopNotice";
import { summon } from "../../../kit/toasts";
import { t } from "../../../locales";
import { runnerName } from "../status";

function call(id: NodeId, agent: string): () => void {
  const label = labelOf(id);
  const text = t("sharing.password.alert", { agent, label });
  notifyDesktop(t("notify.password"), text);
  return summon(text, {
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
      if (run?.needs === "password" && !withdrawals.has(node)) withdrawals.set(node, call(node, runnerName(run)));
    }
  });
}
