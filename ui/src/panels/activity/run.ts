// Puts a run's state into words.

import type { Actor, Run, RunOutcome } from "../../ipc/generated";
import { t } from "../../locales";
import { formatDate } from "../../locales/format";

export const isOver = ({ status }: Run) => status === "exited" || status === "cancelled" || status === "lost";

export function outcomeOf(run: Run): RunOutcome {
  if (!isOver(run)) return "unfinished";
  if (run.status === "exited") return run.keys || run.exit_code === 0 ? "succeeded" : "failed";
  return run.refusal ? "refused" : "stopped";
}

export function statusText({ status, keys, exit_code: code, refusal, stopped_by }: Run): string {
  if (status === "cancelled") return t(`activity.status.${refusal ? "refused" : (stopped_by ?? status)}`);
  if (status !== "exited") return t(`activity.status.${status}`);
  if (keys) return t("activity.status.sent");
  return code === undefined ? t("activity.status.ended") : t("activity.status.exited", { code });
}

export const actorText = ({ actor, actor_label }: Run) => (actor === "human" ? t("activity.human") : actor_label);

/** Neither the human's own check, nor a Schedule that acts for itself. */
export const isByAgent = ({ actor, cause }: Run) => actor !== "human" && actor !== cause?.node;

export function verdictText({ verdict, approver }: Run, nameOf: (actor: Actor) => string): string | undefined {
  if (approver === "human") return t("activity.approvedByYou");
  if (approver) return t("activity.approved", { approver: nameOf(approver) });
  return verdict && t(`activity.verdict.${verdict}`);
}

export function durationText(milliseconds: number): string {
  if (milliseconds < 1000) return t("activity.duration.milliseconds", { milliseconds: Math.max(0, milliseconds) });
  if (milliseconds < 10_000) return t("activity.duration.seconds", { seconds: Math.floor(milliseconds / 100) / 10 });
  const seconds = Math.floor(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes < 1) return t("activity.duration.seconds", { seconds });
  if (minutes < 60) return t("activity.duration.minutes", { minutes, seconds: seconds % 60 });
  return t("activity.duration.hours", { hours: Math.floor(minutes / 60), minutes: minutes % 60 });
}

const CLOCK = { timeStyle: "medium" } as const;
const DAY = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" } as const;
const YEAR = { dateStyle: "medium" } as const;

/** As much of a moment as tells it from now. */
export function momentText(at: string): string {
  const [date, now] = [new Date(at), new Date()];
  if (date.toDateString() === now.toDateString()) return formatDate(date, CLOCK);
  return formatDate(date, date.getFullYear() === now.getFullYear() ? DAY : YEAR);
}

/** Whether the built-in agent ran it in a process of its own. */
export const isDirect = (run: Run) => run.terminal === run.actor;
