// Everything about one run, and what can be done about it.

import { Bot, CircleAlert, History, Square, SquareTerminal, X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { goTo } from "../../canvas/camera";
import { type ApiError, core, type Run, type RunId } from "../../ipc";
import { labelOf, useCore } from "../../ipc/store";
import { Button, IconButton } from "../../kit/Button";
import { Exact } from "../../kit/Exact";
import { ErrorText, Placeholder } from "../../kit/notices";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { formatDate } from "../../locales/format";
import { openInbox } from "../inbox/Inbox";
import { CauseLink } from "./Cause";
import { Command } from "./Command";
import { openLimits } from "./LimitsDialog";
import { Output } from "./Output";
import { actorText, isByAgent, isDirect, isOver, momentText, verdictText } from "./run";
import { Duration, RunStatus } from "./RunStatus";
import { useRun } from "./useRun";

/** A refusal may quote the command. */
const MAX_REFUSAL_CHARS = 2000;

function refusalOf(run: Run): ApiError | undefined {
  if (!run.refusal) return undefined;
  const message = run.refusal.message.slice(0, MAX_REFUSAL_CHARS);
  const told = t("activity.run.refusal", { actor: run.actor_label, message });
  return { ...run.refusal, message: isByAgent(run) ? told : message };
}

export function RunDetail({ id, sought, onClose }: { id: RunId; sought?: string; onClose(isByKey: boolean): void }) {
  const { run, error, reload } = useRun(id);
  const section = useRef<HTMLElement>(null);

  function send(command: "runs_cancel" | "runs_lift_limits") {
    // The button is about to go, and would take the keyboard with it.
    section.current?.focus();
    attempt(core.call(command, { id }).then(reload));
  }

  return (
    <section
      ref={section}
      tabIndex={-1}
      aria-label={t("activity.run.name")}
      className="flex min-h-0 flex-2 flex-col border-t border-line-strong bg-header text-sm outline-none"
    >
      <div className="flex h-10 shrink-0 items-center gap-2 pe-2 ps-3">
        <h3 className="me-auto flex gap-2 whitespace-nowrap text-faint tabular-nums">
          {run ? <RunStatus run={run} /> : t("activity.run.name")}
          {run && <Duration run={run} />}
        </h3>
        {run && <Ways run={run} />}
        {run && !isOver(run) && (
          <Button small icon={Square} onClick={() => send("runs_cancel")}>
            {t("activity.run.cancel")}
          </Button>
        )}
        <IconButton small icon={X} label={t("activity.run.close")} onClick={({ detail }) => onClose(detail === 0)} />
      </div>
      {run ? (
        <div className="flex min-h-0 flex-1 flex-col gap-2 overflow-y-auto px-3 pb-3">
          {run.deadline && !isOver(run) && (
            <Remark text={t("activity.run.deadline", { time: momentText(run.deadline) })}>
              <Button small onClick={() => send("runs_lift_limits")}>
                {t("activity.run.keep")}
              </Button>
            </Remark>
          )}
          {run.stopped_by && (
            <Remark text={t(`activity.run.stoppedBy.${run.stopped_by}`)}>
              <Button small onClick={openLimits}>
                {t("activity.run.limits")}
              </Button>
            </Remark>
          )}
          {run.status === "lost" && <Remark text={t("activity.run.lost")} />}
          <ErrorText error={refusalOf(run)} />
          <Command run={run} />
          <Facts run={run} />
          {!run.keys && !run.refusal && run.status !== "awaiting_approval" && (
            <Output key={sought} run={run} sought={sought} />
          )}
        </div>
      ) : error ? (
        <Placeholder icon={CircleAlert} text={error.message}>
          {error.code !== "not_found" && <Button onClick={reload}>{t("common.retry")}</Button>}
        </Placeholder>
      ) : (
        <Placeholder icon={History} text={t("activity.run.loading")} />
      )}
    </section>
  );
}

/** Leads to the run's question in the inbox, or else to its Terminal, or to the agent that ran it without one. */
function Ways({ run }: { run: Run }) {
  const terminal = useCore((state) => state.nodes.get(run.terminal));
  const approval = useCore((state) => [...state.approvals.values()].find((it) => it.run === run.id));
  if (approval) {
    return (
      <Button small look="attention" onClick={() => openInbox(approval.id)}>
        {t("activity.run.review")}
      </Button>
    );
  }
  return (
    terminal && (
      <Button
        small
        look="quiet"
        icon={isDirect(run) ? Bot : SquareTerminal}
        onClick={() => goTo(terminal)}
        className="min-w-0 shrink!"
      >
        <span className="truncate">{t("activity.run.goTo", { label: terminal.label })}</span>
      </Button>
    )
  );
}

function Remark({ text, children }: { text: string; children?: ReactNode }) {
  return (
    <div className="flex shrink-0 items-center gap-2 rounded-md bg-hover py-1 pe-1 ps-2">
      <p className="flex-1 py-0.5">{text}</p>
      {children}
    </div>
  );
}

function Facts({ run }: { run: Run }) {
  const terminal = useCore((state) => state.nodes.get(run.terminal)?.label);
  const facts = [
    ["actor", actorText(run)],
    ["cause", run.cause && <CauseLink cause={run.cause} />],
    ["terminal", !isDirect(run) && (terminal ?? t("activity.removed", { label: run.terminal }))],
    ["host", run.host && <Exact text={run.host} />],
    ["directory", run.cwd && <Exact text={run.cwd} />],
    ["verdict", verdictText(run, labelOf)],
    ["started", formatDate(run.started_at)],
  ] as const;
  return (
    <dl className="grid shrink-0 grid-cols-[minmax(4rem,auto)_minmax(0,1fr)] gap-x-2 gap-y-0.5">
      {facts
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-faint">{t(`activity.run.${name}`)}</dt>
            <dd className="min-w-0 wrap-anywhere select-text">{value}</dd>
          </div>
        ))}
    </dl>
  );
}
