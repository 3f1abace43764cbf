// Puts a Schedule's timing, its state and its attempts into words.

import type { Attempt, Node, ScheduleStatus } from "../../ipc/generated";
import { t } from "../../locales";
import type { NodeOf } from "../kinds";
import type { Status } from "../NodeHeader";
import { readTime, timingOf, twoDigits } from "./presets";
import { clockText, inZone, weekdayName } from "./zones";

type Schedule = NodeOf<"schedule">;

/** Where the core stops counting what was missed. */
const MAX_COUNTED = 10_000;

export function timingText(node: Schedule): string {
  if (!node.cron && !node.at) return t("schedules.timing.none");
  const { preset, at, cron, day, ...fields } = timingOf(node);
  const { hour, minute } = readTime(fields.time)!;
  return t(`schedules.timing.${preset}`, {
    at,
    cron,
    day,
    minute: twoDigits(Number(fields.minute)),
    time: clockText(hour, minute),
    weekday: weekdayName(Number(fields.weekday), "long"),
  });
}

export function resultText({ state, exit_code: code, count }: Attempt, target?: Node): string {
  if (state === "waiting" && target?.kind === "agent") return t("schedules.waitsForAgent");
  if (state === "failed" && code !== undefined) return t("schedules.exited", { code });
  if (state === "missed" && count > 1)
    return t(`schedules.${count < MAX_COUNTED ? "missed" : "missedMany"}`, { count });
  return t(`schedules.state.${state}`);
}

/** When it was due, or else when the human ran it. */
export const attemptTime = ({ due, at }: Attempt, { zone }: Schedule) => inZone(due ?? at, zone);

/** It was interrupted after its command had started. */
export const isCutShort = ({ state, run }: Attempt) => state === "interrupted" && run !== undefined;

/** Has neither the payload nor the reason, which may quote it, so it is fit for a notification. */
export const troubleText = (node: Schedule, attempt: Attempt) =>
  t("schedules.trouble", {
    label: node.label,
    result: isCutShort(attempt) ? t("schedules.cutShort") : resultText(attempt),
  });

/** Why it came to that, and what follows from it. */
export function troubleDetail({ state, run, reason }: Attempt): string | undefined {
  if (state === "missed") return t("schedules.whyMissed");
  if (state !== "interrupted") return reason;
  return [reason, t(`schedules.interrupted.${run ? "running" : "waiting"}`)].join(" ").trim();
}

const nextText = ({ zone }: Schedule, status?: ScheduleStatus) =>
  status?.next ? t("schedules.next", { time: inZone(status.next, zone) }) : t("schedules.paused");

/** Near by, the next time has a line of its own. */
export function scheduleStatus(
  node: Schedule,
  status: ScheduleStatus | undefined,
  isFar: boolean,
  target?: Node,
): Status {
  const { trouble, under_way: underWay } = status ?? {};
  if (trouble) return { text: resultText(trouble), tone: "attention" };
  if (underWay) return { text: resultText(underWay, target), tone: "active" };
  return { text: isFar || node.paused ? nextText(node, status) : t("schedules.active"), tone: "neutral" };
}

/** The card's last line: whichever of the next time and the last result its status leaves out. */
export function cardLine(node: Schedule, status?: ScheduleStatus): string {
  if (!status?.last) return timingText(node);
  if (status.trouble || status.under_way) return nextText(node, status);
  return t("schedules.last", { result: resultText(status.last), time: attemptTime(status.last, node) });
}
