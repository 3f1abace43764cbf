// The Schedule node: when it fires, what it delivers to its one target, and what became of each attempt.

import { Info } from "lucide-react";
import { useIsFar } from "../../canvas/sight";
import type { ScheduleStatus } from "../../ipc";
import { useCore } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { Exact } from "../../kit/Exact";
import { Banner } from "../../kit/notices";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { focusFrame, useFocusRequest } from "../focus";
import type { NodeOf } from "../kinds";
import { NodeFrame } from "../NodeFrame";
import { scheduleActions } from "./actions";
import { History } from "./History";
import { lateDay } from "./presets";
import { RunsAs } from "./RunsAs";
import { useTarget } from "./target";
import { cardLine, scheduleStatus, timingText } from "./words";
import { inBothZones } from "./zones";

/** More than fits. The whole of it is shown before it is resumed or run. */
const MAX_CHARS = 600;

export function ScheduleNode({ node }: { node: NodeOf<"schedule"> }) {
  const status = useCore((state) => state.schedules.get(node.id));
  return (
    <NodeFrame
      node={node}
      status={scheduleStatus(node, status, useIsFar(), useTarget(node.id))}
      summary={cardLine(node, status)}
    >
      <Body node={node} status={status} />
    </NodeFrame>
  );
}

function Body({ node, status }: { node: NodeOf<"schedule">; status?: ScheduleStatus }) {
  const { id, payload, paused, zone } = node;
  useFocusRequest(id, focusFrame);
  const target = useTarget(id);
  const { toggle, runNow, edit } = scheduleActions(node);
  const hasPayload = payload.trim() !== "";
  const problem = paused ? status?.problem : undefined;
  const next = status?.next ? inBothZones(status.next, zone) : undefined;
  const late = lateDay(node);
  return (
    <>
      <div className="flex min-h-0 flex-col gap-2 overflow-y-auto p-3">
        <div>
          <p data-timing className="flex items-baseline justify-between gap-2">
            <span dir="auto" className="truncate font-medium">
              {timingText(node)}
            </span>
            <span dir="auto" className="truncate text-sm text-faint">
              {zone}
            </span>
          </p>
          <p data-next className="text-sm text-muted">
            {next ? t("schedules.next", { time: next.there }) : t("schedules.onlyByHand")}
            {next?.here && <span className="block text-faint">{t("schedules.here", { time: next.here })}</span>}
          </p>
          {late && <p className="text-sm text-faint">{t("schedules.upcoming.late", { day: late })}</p>}
        </div>
        {hasPayload && (
          <div
            data-payload
            dir={target?.kind === "agent" ? undefined : "ltr"}
            className="shrink-0 rounded-md border bg-canvas px-2 py-1.5 text-sm"
          >
            <p className="line-clamp-3">
              <Exact
                text={payload.length > MAX_CHARS ? `${payload.slice(0, MAX_CHARS)}…` : payload}
                isProse={target?.kind === "agent"}
              />
            </p>
          </div>
        )}
        {node.runs_as && <RunsAs agent={node.runs_as} />}
        <div className="flex flex-wrap gap-2">
          <Button
            small
            look={paused && !problem ? "primary" : "plain"}
            icon={toggle.icon}
            disabled={problem !== undefined}
            onClick={() => attempt(toggle.run())}
          >
            {t(paused ? "schedules.resume.action" : "schedules.pause")}
          </Button>
          <Button small icon={runNow.icon} disabled={!target || !hasPayload} onClick={runNow.run}>
            {t("schedules.run.action")}
          </Button>
          <Button small look="quiet" icon={edit.icon} className="ms-auto" onClick={edit.run}>
            {t("schedules.edit")}
          </Button>
        </div>
      </div>
      <History node={node} />
      {problem && <Banner icon={Info} text={problem} />}
    </>
  );
}
