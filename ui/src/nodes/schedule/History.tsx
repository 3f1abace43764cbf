// A Schedule's attempts, newest first.

import clsx from "clsx";
import { Ban, Check, CircleDot, CircleStop, ClockAlert, Hourglass, type LucideIcon, Merge, X } from "lucide-react";
import { useCallback, useEffect, useState } from "react";
import { type Attempt, type AttemptState, core } from "../../ipc";
import { useCore } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { ErrorText } from "../../kit/notices";
import { attempt as tryTo } from "../../kit/toasts";
import { useQuery } from "../../kit/useQuery";
import { t } from "../../locales";
import { showRun } from "../../panels/activity/state";
import type { NodeOf } from "../kinds";
import { cancelWaiting, scheduleActions } from "./actions";
import { useTarget } from "./target";
import { resultText } from "./words";
import { inBothZones } from "./zones";

const FIRST_PAGE = 20;
const GROWTH = 4;
/** As many as the core keeps. */
const MAX_ATTEMPTS = 1000;

const LOOKS: Record<AttemptState, [LucideIcon, string]> = {
  waiting: [Hourglass, "text-agent"],
  running: [CircleDot, "text-agent"],
  needs_attention: [CircleDot, "text-attention"],
  completed: [Check, "text-terminal"],
  failed: [X, "text-danger"],
  interrupted: [CircleStop, "text-muted"],
  blocked: [Ban, "text-danger"],
  missed: [ClockAlert, "text-muted"],
  coalesced: [Merge, "text-muted"],
};

export function History({ node }: { node: NodeOf<"schedule"> }) {
  const { id } = node;
  const [limit, setLimit] = useState(FIRST_PAGE);
  const load = useCallback(() => core.call("schedules_history", { node: id, limit }), [id, limit]);
  const { data: attempts, error, reload } = useQuery(load);
  useEffect(
    () => useCore.subscribe(({ schedules }, before) => schedules.get(id) !== before.schedules.get(id) && reload()),
    [id, reload],
  );

  return (
    <div
      role="group"
      tabIndex={0}
      aria-label={t("schedules.history.name")}
      className="min-h-8 flex-1 overflow-y-auto border-t text-sm"
    >
      {error && (
        <div className="flex items-center justify-between gap-2 py-2 pe-1 ps-3">
          <ErrorText error={error} />
          <Button small onClick={reload}>
            {t("common.retry")}
          </Button>
        </div>
      )}
      {attempts?.length === 0 && <p className="px-3 py-2 text-faint">{t("schedules.history.empty")}</p>}
      <ol>
        {attempts?.map((attempt) => (
          <Row key={attempt.id} node={node} attempt={attempt} />
        ))}
      </ol>
      {attempts?.length === limit && limit < MAX_ATTEMPTS && (
        <Button small look="quiet" className="m-1" onClick={() => setLimit(Math.min(MAX_ATTEMPTS, limit * GROWTH))}>
          {t("schedules.history.older")}
        </Button>
      )}
    </div>
  );
}

function Row({ node, attempt }: { node: NodeOf<"schedule">; attempt: Attempt }) {
  const { state, run, due, at } = attempt;
  const [Icon, colour] = LOOKS[state];
  const { there, here } = inBothZones(due ?? at, node.zone);
  const target = useTarget(node.id);
  const reason = attempt.reason ?? (state === "coalesced" && t("schedules.history.coalesced"));
  const line = (
    <>
      <span className={clsx("flex shrink-0 items-center gap-1.5 font-medium", colour)}>
        <Icon size={12} />
        {resultText(attempt, target)}
      </span>
      {!due && <span className="truncate text-faint">{t("schedules.history.byHand")}</span>}
      <time
        dateTime={due ?? at}
        title={here && t("schedules.here", { time: here })}
        className="ms-auto truncate text-muted tabular-nums"
      >
        {there}
      </time>
    </>
  );
  const look = "flex h-7 w-full items-center gap-2 px-3";
  return (
    <li data-attempt={state}>
      {run ? (
        <button
          type="button"
          title={t("schedules.showRun")}
          onClick={() => showRun(run)}
          className={clsx(look, "hover:bg-hover")}
        >
          {line}
        </button>
      ) : (
        <div className={look}>
          {line}
          {state === "missed" && (
            <Button small className="-me-2" onClick={scheduleActions(node).runNow.run}>
              {t("schedules.run.action")}
            </Button>
          )}
        </div>
      )}
      {state === "waiting" && (
        <div className="mb-1 flex items-center justify-between gap-2 pe-1 ps-7.5">
          <p className="truncate text-faint">{t("schedules.history.waiting")}</p>
          <Button small onClick={() => tryTo(cancelWaiting(node).run())}>
            {t(`schedules.cancel.${node.paused ? "paused" : "active"}`)}
          </Button>
        </div>
      )}
      {reason && (
        <p title={reason} className="mb-1 line-clamp-3 pe-3 ps-7.5 wrap-anywhere text-faint select-text">
          {reason}
        </p>
      )}
    </li>
  );
}
