// A Schedule's attempt that went wrong, or never happened, and what can be done about it.

import { goTo } from "../../canvas/camera";
import { core } from "../../ipc";
import { Button } from "../../kit/Button";
import { Exact } from "../../kit/Exact";
import { ErrorText } from "../../kit/notices";
import { closeOverlay } from "../../kit/overlay";
import { useIsPhone } from "../../kit/phone";
import { useSubmit } from "../../kit/useSubmit";
import { Worded } from "../../kit/Worded";
import { t } from "../../locales";
import { useTarget } from "../../nodes/schedule/target";
import type { Trouble } from "../../nodes/schedule/troubles";
import { attemptTime, isCutShort, troubleDetail, troubleText } from "../../nodes/schedule/words";
import { showRun } from "../activity/state";

export function TroubleCard({ trouble: { id, node, attempt } }: { trouble: Trouble }) {
  const { state, run } = attempt;
  const title = troubleText(node, attempt);
  const detail = troubleDetail(attempt);
  const time = attemptTime(attempt, node);
  const isPhone = useIsPhone();
  const target = useTarget(node.id);
  const { submit, error, isBusy } = useSubmit((work: () => Promise<unknown>) => work());
  const runNow = () => submit(() => core.call("schedules_run", { node: node.id, payload: node.payload }));
  const dismiss = () => submit(() => core.call("schedules_dismiss", { node: node.id }));
  const leaveTo = (go: () => void) => () => {
    closeOverlay();
    go();
  };
  // A prompt is answered where the command runs, and running it again would only queue behind it.
  const prompted = state === "needs_attention" ? target : undefined;
  const place = prompted ?? node;

  return (
    <article data-item={id} data-trouble tabIndex={-1} aria-label={title} className="flex flex-col gap-2 border-t p-4">
      <header>
        <h2 className="font-semibold wrap-anywhere">{title}</h2>
        <p className="text-sm text-faint">{attempt.count > 1 ? t("schedules.since", { time }) : time}</p>
      </header>
      {detail && (
        <p className="line-clamp-6 text-sm wrap-anywhere text-muted select-text">
          <Worded text={detail} />
        </p>
      )}
      <p
        data-payload
        dir={target?.kind === "agent" ? undefined : "ltr"}
        className="min-h-9 rounded-md border bg-surface px-3 py-2"
      >
        <Exact text={node.payload} isProse={target?.kind === "agent"} />
      </p>
      <div className="mt-1 flex gap-2 phone:flex-wrap">
        {target && !prompted && (
          <Button
            small
            look={isCutShort(attempt) ? "plain" : "primary"}
            aria-disabled={isBusy}
            onClick={runNow}
            className="min-w-0 shrink!"
          >
            <span className="truncate">{t("schedules.runIn", { target: target.label })}</span>
          </Button>
        )}
        <Button small look={prompted && "primary"} onClick={leaveTo(() => goTo(place))} className="min-w-0 shrink!">
          <span className="truncate">{t("actions.goTo", { label: place.label })}</span>
        </Button>
        {run && !isPhone && (
          <Button small look={isCutShort(attempt) ? "primary" : "plain"} onClick={leaveTo(() => showRun(run))}>
            {t("schedules.showRun")}
          </Button>
        )}
        <Button small look="quiet" aria-disabled={isBusy} className="ms-auto" onClick={dismiss}>
          {t("common.dismiss")}
        </Button>
      </div>
      <ErrorText error={error} />
    </article>
  );
}
