// What can be done to a Schedule, for its buttons, its menu and the palette.

import { CalendarClock, Pause, Play, X, Zap } from "lucide-react";
import { core } from "../../ipc";
import { useCore } from "../../ipc/store";
import type { Action } from "../../kit/Menu";
import { openOverlay } from "../../kit/overlay";
import { t } from "../../locales";
import type { NodeOf } from "../kinds";
import { Consent } from "./Consent";
import { EditSchedule } from "./ScheduleDialog";

export const scheduleActions = (node: NodeOf<"schedule">) =>
  ({
    toggle: node.paused
      ? {
          id: "resume-schedule",
          label: t("schedules.actions.resume"),
          icon: Play,
          run: () => openOverlay(<Consent node={node} to="resume" />),
        }
      : {
          id: "pause-schedule",
          label: t("schedules.actions.pause"),
          icon: Pause,
          run: () => core.call("schedules_pause", { node: node.id }),
        },
    runNow: {
      id: "run-schedule",
      label: t("schedules.actions.run"),
      icon: Zap,
      run: () => openOverlay(<Consent node={node} to="run" />),
    },
    edit: {
      id: "edit-schedule",
      label: t("schedules.actions.edit"),
      icon: CalendarClock,
      run: () => openOverlay(<EditSchedule node={node} />),
    },
  }) satisfies Record<string, Action>;

/** Pausing is what withdraws an attempt, so the words say so unless it is paused already. */
export const cancelWaiting = ({ id, paused }: NodeOf<"schedule">) =>
  ({
    id: "cancel-attempt",
    label: t(`schedules.actions.cancel.${paused ? "paused" : "active"}`),
    icon: X,
    run: () => core.call("schedules_pause", { node: id }),
  }) satisfies Action;

export function offeredScheduleActions(node: NodeOf<"schedule">): Action[] {
  const isWaiting = useCore.getState().schedules.get(node.id)?.under_way?.state === "waiting";
  return [...Object.values(scheduleActions(node)), ...(isWaiting ? [cancelWaiting(node)] : [])];
}
