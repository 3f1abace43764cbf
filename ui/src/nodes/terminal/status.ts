// Puts the state of a Terminal, or of an Agent's process, into words.

import type { ActiveRun, Actor, PtyStatus } from "../../ipc/generated";
import { t } from "../../locales";
import type { Status } from "../NodeHeader";

type LabelOf = (actor: Actor) => string;

/** The human is an actor only through a check that they started. */
export const runnerName = ({ actor, actor_label }: Pick<ActiveRun, "actor" | "actor_label">) =>
  actor === "human" ? t("terminal.yourCheck") : actor_label;

/** Absent while the process runs. */
export function processStatus(pty: PtyStatus | undefined): Status | undefined {
  if (!pty || pty.process.state === "starting") return { text: t("terminal.status.starting"), tone: "neutral" };
  const { process } = pty;
  if (process.state === "failed") return { text: t("terminal.status.failed"), tone: "danger" };
  if (process.state === "running") return undefined;
  return { text: t("terminal.status.exited", { code: process.code }), tone: process.code === 0 ? "neutral" : "danger" };
}

/** Absent unless the process would start differently now. */
export function staleStatus({ stale_variables, stale_sandbox }: PtyStatus): Status | undefined {
  const isStale = stale_variables.length > 0 || stale_sandbox;
  return isStale ? { text: t("terminal.status.stale"), tone: "attention" } : undefined;
}

/** `thwartsAgents` says that agents are wired to a shell in which they cannot run anything. */
export function terminalStatus(pty: PtyStatus | undefined, labelOf: LabelOf, thwartsAgents = false): Status {
  return processStatus(pty) ?? busyStatus(pty!, labelOf) ?? staleStatus(pty!) ?? idleStatus(pty!, thwartsAgents);
}

function busyStatus({ run, waiting, foreground, guest }: PtyStatus, labelOf: LabelOf): Status | undefined {
  // While another agent's command runs, those in the queue wait for that and not for the human.
  if (run) {
    const text = t(`terminal.status.${run.needs ?? "run"}`, { agent: runnerName(run), command: run.command });
    // Over ssh an agent cannot answer any prompt, and the human's own check has nobody else to.
    const needsHuman = run.needs === "password" || (run.needs && (guest?.host || run.actor === "human"));
    return { text, tone: needsHuman ? "attention" : "active" };
  }
  if (waiting[0]) {
    const agent = runnerName({ actor: waiting[0], actor_label: labelOf(waiting[0]) });
    const count = waiting.length - 1;
    return {
      text: t(`terminal.status.${count > 0 ? "waitingSeveral" : "waiting"}`, { agent, count }),
      tone: "attention",
    };
  }
  if (guest && guest.granted.length > 0 && !guest.suspended) {
    const names = { program: guest.program, agents: guest.granted.map(labelOf) };
    return { text: t("terminal.status.shared", names), tone: "active" };
  }
  return foreground ? { text: t("terminal.status.foreground", { command: foreground }), tone: "neutral" } : undefined;
}

function idleStatus(pty: PtyStatus, thwartsAgents: boolean): Status {
  const { integration, last_exit_code: code } = pty;
  if (pty.durable?.is_attached_by_hand) return { text: t("durable.attach.status"), tone: "neutral" };
  if (integration !== "ready" && (integration !== "none" || thwartsAgents)) {
    return { text: t(`terminal.status.${integration}`), tone: "neutral" };
  }
  return { text: code ? t("terminal.status.lastFailed", { code }) : t("terminal.status.ready"), tone: "neutral" };
}
