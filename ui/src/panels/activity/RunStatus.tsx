// How a run stands, and for how long it has run.

import clsx from "clsx";
import { Ban, Check, CircleDot, CircleStop, X } from "lucide-react";
import { useEffect, useState } from "react";
import type { Run } from "../../ipc";
import { useCore } from "../../ipc/store";
import { durationText, isOver, outcomeOf, statusText } from "./run";

const LOOKS = {
  unfinished: [CircleDot, "text-agent"],
  succeeded: [Check, "text-terminal"],
  failed: [X, "text-danger"],
  refused: [Ban, "text-danger"],
  stopped: [CircleStop, "text-muted"],
} as const;

export function RunStatus({ run }: { run: Run }) {
  // A prompt comes and goes with the Terminal's status, not with the record.
  const status = useCore(({ ptys }) => {
    const live = ptys.get(run.terminal)?.run;
    if (live?.id !== run.id || isOver(run)) return run.status;
    return live.needs ? "needs_input" : "running";
  });
  const [Icon, colour] = LOOKS[outcomeOf(run)];
  return (
    <span
      data-outcome={outcomeOf(run)}
      className={clsx(
        "flex shrink-0 items-center gap-1 text-sm font-medium",
        status === "awaiting_approval" ? "text-attention" : colour,
      )}
    >
      <Icon size={12} />
      {statusText({ ...run, status })}
    </span>
  );
}

/** Nothing for what never ran, or whose end was not seen. */
export function Duration({ run }: { run: Run }) {
  if (run.keys || run.refusal || run.status === "awaiting_approval") return null;
  const start = Date.parse(run.started_at);
  if (!isOver(run)) return <Elapsed since={start} />;
  return run.ended_at && <span>{durationText(Date.parse(run.ended_at) - start)}</span>;
}

function Elapsed({ since }: { since: number }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.floor((now - since) / 1000);
  return seconds > 0 && <span>{durationText(seconds * 1000)}</span>;
}
