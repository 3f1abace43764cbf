// Says what work would end with a node's terminal.

import type { Node } from "../../ipc";
import { useCore } from "../../ipc/store";
import { t } from "../../locales";

/** A sentence for each kind of work. A shell at its prompt has none. */
export function workIn({ id, kind, label }: Node): string[] {
  const pty = useCore.getState().ptys.get(id);
  if (!pty) return [];
  const isRunning = pty.process.state === "running";
  if (kind === "agent") return isRunning ? [t("remove.loses.agent", { label })] : [];
  const command = isRunning && (pty.run?.command ?? pty.foreground);
  const count = pty.leftovers.length;
  return [
    ...(command ? [t("remove.loses.command", { label, command })] : []),
    ...(count > 0 ? [t("remove.loses.leftovers", { label, count })] : []),
  ];
}
