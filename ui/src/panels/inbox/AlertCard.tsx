// A guarded file that changed: who was running, what changed, and whether it stays so.

import clsx from "clsx";
import { type Alert, core } from "../../ipc";
import { labelOf, useCore } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { Exact } from "../../kit/Exact";
import { ErrorText } from "../../kit/notices";
import { displayPath } from "../../kit/paths";
import { TimeAgo } from "../../kit/TimeAgo";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";

const MAX_LINES = 2000;
/** In a diff, a carriage return alone ends a line too. It stays in the line, to be shown. */
const LINE_END = /\n|(?<=\r)(?!\n)/;

export const describeAlert = ({ node, agents, change }: Alert) =>
  t(`alert.${change}`, { file: labelOf(node), agents: agents.map(labelOf), count: agents.length });

export function AlertCard({ alert }: { alert: Alert }) {
  const { id, path, change, diff, truncated, at } = alert;
  const title = useCore(() => describeAlert(alert));
  const lines = diff.replace(/\n$/, "").split(LINE_END, MAX_LINES + 1);
  const root = useCore((state) => state.workspace?.path ?? "");
  const { submit, error, isBusy } = useSubmit((answer: "alerts_restore" | "alerts_accept") =>
    core.call(answer, { id }),
  );
  return (
    <article data-item={id} data-alert tabIndex={-1} aria-label={title} className="flex flex-col gap-2 border-t p-4">
      <header>
        <h2 className="font-semibold wrap-anywhere">{title}</h2>
        <p className="flex flex-wrap gap-x-2 text-sm text-faint">
          <Exact text={displayPath(path, root)} />
          <TimeAgo at={at} />
        </p>
      </header>
      {diff ? <Diff lines={lines.slice(0, MAX_LINES)} /> : <p className="text-sm text-muted">{t("alert.noDiff")}</p>}
      {(truncated || lines.length > MAX_LINES) && <p className="text-sm text-muted">{t("alert.truncated")}</p>}
      <div className="mt-1 flex items-center gap-2">
        <Button small look="primary" aria-disabled={isBusy} onClick={() => submit("alerts_restore")}>
          {t("alert.restore")}
        </Button>
        <Button small aria-disabled={isBusy} onClick={() => submit("alerts_accept")}>
          {t("alert.keep")}
        </Button>
        <p className="text-sm text-muted">{t(change === "created" ? "alert.restoreDeletes" : "alert.mayBeYours")}</p>
      </div>
      <ErrorText error={error} />
    </article>
  );
}

const LINES: Record<string, { row: string; sign?: string }> = {
  "+": { row: "bg-terminal/12", sign: "text-terminal" },
  "-": { row: "bg-danger/12", sign: "text-danger" },
  " ": { row: "text-muted" },
};

function Diff({ lines }: { lines: string[] }) {
  return (
    <div
      role="group"
      tabIndex={0}
      aria-label={t("alert.diff")}
      className="max-h-64 overflow-y-auto rounded-md border bg-surface py-1 font-mono text-sm"
    >
      {lines.map((line, index) => {
        // Any other line is a hunk's heading, or a remark about the last line end.
        const look = LINES[line.charAt(0)];
        return (
          <div key={index} data-line className={clsx("flex px-2", look?.row ?? "text-faint")}>
            <span className={clsx("w-4 shrink-0 whitespace-pre", look?.sign)}>{look && line.charAt(0)}</span>
            <Exact text={look ? line.slice(1) : line} />
          </div>
        );
      })}
    </div>
  );
}
