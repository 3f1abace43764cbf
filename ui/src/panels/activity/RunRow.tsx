// One run in the list, on two lines.

import type { Run } from "../../ipc";
import { labelOf, useCore } from "../../ipc/store";
import { Exact } from "../../kit/Exact";
import { memo } from "../../kit/memo";
import { t } from "../../locales";
import { CauseIcon } from "./Cause";
import { actorText, isDirect, momentText, verdictText } from "./run";
import { Duration, RunStatus } from "./RunStatus";

export const ROW_HEIGHT = 52;
/** More than fits, so that a longer command ends in an ellipsis. */
const MAX_CHARS = 120;

export const RunRow = memo(function RunRow({ run }: { run: Run }) {
  const { cause, host, keys, command, started_at } = run;
  const actor = actorText(run);
  const terminal = useCore((state) => state.nodes.get(run.terminal)?.label) ?? t("activity.removedTerminal");
  const start = command.length > MAX_CHARS ? `${command.slice(0, MAX_CHARS)}…` : command;
  const inTerminal = host
    ? t("activity.placeOnHost", { actor, terminal, host })
    : t("activity.place", { actor, terminal });
  const where = isDirect(run) ? t("activity.placeDirect", { actor }) : inTerminal;
  const place =
    cause && cause.node !== run.actor ? t("activity.cause.place", { label: cause.label, place: where }) : where;
  return (
    <div className="flex h-full flex-col justify-center gap-0.5 px-3 text-sm">
      <div className="flex items-center gap-2">
        {keys && <span className="rounded-sm bg-hover px-1 text-xs text-muted">{t("activity.keys")}</span>}
        <span data-command dir="ltr" className="flex-1 truncate [&_code]:whitespace-pre">
          <Exact text={keys ? start : start.replaceAll("\n", " ↵ ")} isKeys={keys} />
        </span>
        <RunStatus run={run} />
      </div>
      <div className="flex gap-2 text-xs whitespace-nowrap text-faint tabular-nums">
        <span title={place} className="flex min-w-0 items-center gap-1 text-muted">
          {cause && <CauseIcon cause={cause} />}
          <span dir="auto" className="truncate">
            {place}
          </span>
        </span>
        <span className="flex-1">{verdictText(run, labelOf)}</span>
        <Duration run={run} />
        <time dateTime={started_at}>{momentText(started_at)}</time>
      </div>
    </div>
  );
});
