// The time at which a run will be stopped, and the way to let it go on.

import { Infinity as Endless, Timer } from "lucide-react";
import { type ActiveRun, core } from "../../ipc";
import { Button, Tip } from "../../kit/Button";
import { type Action, Menu } from "../../kit/Menu";
import { t } from "../../locales";
import { formatDate } from "../../locales/format";

function clockTime(at: string): string {
  const date = new Date(at);
  const isToday = date.toDateString() === new Date().toDateString();
  return formatDate(date, {
    hour: "numeric",
    minute: "2-digit",
    ...(!isToday && { month: "short", day: "numeric" }),
  });
}

/** Absent for a run that has no time limit. */
export function keepRunningAction({ id, deadline }: ActiveRun): Action | undefined {
  if (!deadline) return undefined;
  return {
    id: "keep-running",
    label: t("terminal.deadline.lift", { time: clockTime(deadline) }),
    icon: Endless,
    run: () => core.call("runs_lift_limits", { id }),
  };
}

/** A narrow header has no room for it, and leaves it to the node's menu. */
export function Deadline({ run }: { run: ActiveRun }) {
  const action = keepRunningAction(run);
  if (!run.deadline || !action) return null;
  const time = clockTime(run.deadline);
  const explanation = t("terminal.deadline.explain", { time });
  return (
    <Menu heading={explanation} actions={() => [action]}>
      <Tip label={explanation}>
        <Button
          data-deadline
          small
          look="quiet"
          icon={Timer}
          aria-label={explanation}
          className="font-normal! @max-sm:hidden"
        >
          <span className="@max-md:hidden">{t("terminal.deadline.until", { time })}</span>
        </Button>
      </Tip>
    </Menu>
  );
}
