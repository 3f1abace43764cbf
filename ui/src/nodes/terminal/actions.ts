// What can be done to a node that has a terminal.

import { CircleStop, Cpu, RotateCw } from "lucide-react";
import { type Actor, core, type Node, type PtyStatus } from "../../ipc";
import { useCore } from "../../ipc/store";
import type { Action } from "../../kit/Menu";
import { t } from "../../locales";
import { keepRunningAction } from "./Deadline";
import { endLeftovers, restart } from "./process";
import { memoryOf } from "./screen/memory";
import { screenActions } from "./screen/viewers";
import { grantActions } from "./sharing/grants";

const CTRL_C = "\x03";

function stopLabel(actor: Actor): string {
  if (actor === "human") return t("terminal.stopCheck");
  return t(useCore.getState().nodes.get(actor)?.kind === "schedule" ? "terminal.stopScheduled" : "terminal.stopRun");
}

/** Absent at the prompt. */
export function stopAction({ node, run, foreground }: PtyStatus): Action | undefined {
  const stop = { id: "stop", icon: CircleStop };
  if (run) return { ...stop, label: stopLabel(run.actor), run: () => core.call("runs_cancel", { id: run.id }) };
  return foreground ? { ...stop, label: t("terminal.stopOwn"), run: () => memoryOf(node).send(CTRL_C) } : undefined;
}

export function terminalActions({ id, kind }: Node): Action[] {
  const pty = useCore.getState().ptys.get(id);
  if (!pty) return [];
  const count = pty.leftovers.length;
  const actions = [
    ...screenActions(id),
    ...grantActions(id),
    kind === "terminal" && stopAction(pty),
    pty.run && keepRunningAction(pty.run),
    count > 0 && {
      id: "end-leftovers",
      label: t("sharing.leftovers.action", { count }),
      icon: Cpu,
      run: () => endLeftovers(id),
    },
    { id: "restart", label: t("terminal.restart"), icon: RotateCw, run: () => restart(id) },
  ];
  return actions.filter((action) => !!action);
}
