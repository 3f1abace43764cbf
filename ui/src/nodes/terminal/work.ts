// Says what work would end with a node's terminal.

import type { Node, NodeId, PtyStatus } from "../../ipc";
import { useCore } from "../../ipc/store";
import { t } from "../../locales";

/** One that has yet to start counts: it has a history, and will have a process. */
export const isLive = ({ process }: PtyStatus) => process.state === "running" || process.state === "starting";

export function isRunning(id: NodeId): boolean {
  const pty = useCore.getState().ptys.get(id);
  return pty !== undefined && isLive(pty);
}

/** A sentence for each kind of work. A shell at its prompt has none. */
export function workIn({ id, kind, label }: Node): string[] {
  const pty = useCore.getState().ptys.get(id);
  if (!pty) return [];
  if (kind === "agent") return isLive(pty) ? [t("remove.loses.agent", { label })] : [];
  const command = isLive(pty) && (pty.run?.command ?? pty.foreground);
  const count = pty.leftovers.length;
  return [
    ...(command ? [t("remove.loses.command", { label, command })] : []),
    ...(count > 0 ? [t("remove.loses.leftovers", { label, count })] : []),
  ];
}
