// Puts the state of a Terminal, or of an Agent's process, into words.

import type { Actor, PtyStatus } from "../../ipc/generated";
import { t } from "../../locales";
import type { Status } from "../NodeHeader";

/** Absent while the process runs. */
export function processStatus(pty: PtyStatus | undefined): Status | undefined {
  if (!pty) return { text: t("terminal.status.starting"), tone: "neutral" };
  const { process } = pty;
  if (process.state === "failed") return { text: t("terminal.status.failed"), tone: "danger" };
  if (process.state === "running") return undefined;
  return { text: t("terminal.status.exited", { code: process.code }), tone: process.code === 0 ? "neutral" : "danger" };
}

export function terminalStatus(pty: PtyStatus | undefined, labelOf: (actor: Actor) => string): Status {
  return processStatus(pty) ?? shellStatus(pty!, labelOf);
}

function shellStatus(pty: PtyStatus, labelOf: (actor: Actor) => string): Status {
  const { run, waiting, foreground, integration, last_exit_code: code } = pty;
  // While another agent's command runs, those in the queue wait for that and not for the human.
  if (run) return { text: t("terminal.status.run", { agent: run.actor_label, command: run.command }), tone: "active" };
  if (waiting[0]) {
    const names = { agent: labelOf(waiting[0]), count: waiting.length, others: waiting.length - 1 };
    return { text: t("terminal.status.waiting", names), tone: "attention" };
  }
  if (foreground) return { text: t("terminal.status.foreground", { command: foreground }), tone: "neutral" };
  if (pty.stale_variables.length > 0) return { text: t("terminal.status.stale"), tone: "attention" };
  if (integration !== "ready") return { text: t(`terminal.status.${integration}`), tone: "neutral" };
  return { text: code ? t("terminal.status.lastFailed", { code }) : t("terminal.status.ready"), tone: "neutral" };
}
