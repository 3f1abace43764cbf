// A guarded file that changed: who was running, what changed, and whether it stays so.

import { type Alert, core } from "../../ipc";
import { labelOf, useCore } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { Exact } from "../../kit/Exact";
import { ErrorText } from "../../kit/notices";
import { displayPath } from "../../kit/paths";
import { TimeAgo } from "../../kit/TimeAgo";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { linesOf, MAX_LINES, UnifiedDiff } from "../changes/UnifiedDiff";

export const describeAlert = ({ node, agents, change }: Alert) =>
  t(`alert.${change}`, { file: labelOf(node), agents: agents.map(labelOf), count: agents.length });

export function AlertCard({ alert }: { alert: Alert }) {
  const { id, path, change, diff, truncated, at } = alert;
  const title = useCore(() => describeAlert(alert));
  const lines = linesOf(diff);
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
      {diff ? (
        <UnifiedDiff lines={lines} label={t("alert.diff")} className="max-h-64 rounded-md border bg-surface" />
      ) : (
        <p className="text-sm text-muted">{t("alert.noDiff")}</p>
      )}
      {(truncated || lines.length > MAX_LINES) && <p className="text-sm text-muted">{t("alert.truncated")}</p>}
      <div className="mt-1 flex items-center gap-2 phone:flex-wrap">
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
