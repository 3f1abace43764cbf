// One question for the human: exactly what would be done, why it asks, and the answers.

import clsx from "clsx";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { core } from "../../ipc";
import type { Allowance, Approval, ApprovalAnswer } from "../../ipc/generated";
import { useCore, useLabel } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { Exact } from "../../kit/Exact";
import { ErrorText } from "../../kit/notices";
import { displayPath } from "../../kit/paths";
import { useIsPhone } from "../../kit/phone";
import { isMac } from "../../kit/shortcuts";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { Parts } from "../rules/Parts";

type Reply = Omit<ApprovalAnswer, "id">;

const KINDS: Partial<Record<string, "run" | "direct" | "keys" | "canvas" | "plan">> = {
  terminal_run: "run",
  shell: "direct",
  terminal_send: "keys",
  canvas_edit: "canvas",
  plan: "plan",
};

const Patterns = ({ allowances }: { allowances: Allowance[] }) =>
  allowances.map(({ permission, pattern }, index) => (
    <span key={index} dir="ltr" className="rounded-sm bg-hover px-1 text-ink">
      {permission !== "shell" && `${permission} `}
      <Exact text={pattern} />
    </span>
  ));

/** On a phone, the second half of a double tap, or a tap meant for what was there before, must not answer. */
const ARMING_MS = 500;

/** A phone shows only the two usual answers at first, so that they fit on the screen with what they answer. */
function useTouchSafety() {
  const isPhone = useIsPhone();
  const [isFolded, setFolded] = useState(isPhone);
  const [hasWaited, setWaited] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setWaited(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, [isFolded]);
  function unfold() {
    setFolded(false);
    setWaited(false);
  }
  return { isArmed: !isPhone || hasWaited, isBrief: isPhone && isFolded, unfold };
}

interface CardProps {
  approval: Approval;
  className?: string;
  /** Shows what would be done, in place of its exact text. */
  subject?: ReactNode;
}

export function ApprovalCard({ approval, className = "border-t p-4", subject }: CardProps) {
  const { id, tool, command, cwd, host, parts, always, project } = approval;
  const [agent, target] = [useLabel(approval.agent), useLabel(approval.node ?? "")];
  const root = useCore((state) => state.workspace?.path ?? "");
  const [reason, setReason] = useState("");
  const { submit, error, isBusy } = useSubmit((reply: Reply) => core.call("approvals_answer", { id, ...reply }));
  const { isArmed, isBrief, unfold } = useTouchSafety();
  const offersAlways = always.length > 0 && !isBrief;
  const kind = KINDS[tool] ?? "tool";
  const isMessage = tool === "message_send";
  const isProse = isMessage || kind === "plan";
  const title = isMessage
    ? t("messages.held.title", { from: agent, to: target })
    : t(`inbox.wants.${kind}`, { agent, target, tool });

  const reasonField = useRef<HTMLInputElement>(null);

  // No letter answers, since someone who starts to type a reason must not allow anything by it.
  function onKeyDown({ key, ctrlKey, metaKey, repeat, target, currentTarget }: KeyboardEvent) {
    if (target !== currentTarget || repeat) return;
    if (key === "Enter" && (ctrlKey || metaKey)) submit({ answer: "once" });
    else if (key.length === 1 && !ctrlKey && !metaKey) reasonField.current?.focus();
  }
  const answer = (label: string, reply: Reply, look?: "primary") => (
    <Button small={!isBrief} look={look} disabled={!isArmed} aria-disabled={isBusy} onClick={() => submit(reply)}>
      {label}
      {look && <kbd className="font-sans font-normal">{isMac ? "⌘↵" : "Ctrl+↵"}</kbd>}
    </Button>
  );

  return (
    <article
      data-item={id}
      tabIndex={-1}
      aria-label={title}
      onKeyDown={onKeyDown}
      className={clsx("flex flex-col gap-2", className)}
    >
      <header className="flex flex-wrap items-baseline gap-x-2">
        <h2 className="font-semibold wrap-anywhere">{title}</h2>
        {host && <strong className="font-medium text-attention">{t("inbox.onHost", { host })}</strong>}
        {cwd && (
          <span className="text-sm wrap-anywhere text-faint">
            <Exact text={host ? cwd : displayPath(cwd, root)} />
          </span>
        )}
      </header>
      {subject ?? (
        <p
          data-command
          dir={isProse ? undefined : "ltr"}
          className={clsx("rounded-md border bg-surface px-3 py-2", isMessage && "[&_code]:font-sans")}
        >
          <Exact text={command} isKeys={kind === "keys"} isProse={isProse} />
        </p>
      )}
      {isProse ? <p className="text-sm text-muted">{parts[0]?.reason}</p> : <Parts parts={parts} />}
      <div className="mt-1 flex flex-wrap gap-2 phone:*:grow">
        {isBrief && answer(t("inbox.reject"), { answer: "reject" })}
        {answer(
          t(isMessage ? "messages.held.deliver" : kind === "plan" ? "inbox.acceptPlan" : "inbox.once"),
          { answer: "once" },
          "primary",
        )}
        {offersAlways && answer(t("inbox.conversation"), { answer: "always", scope: "conversation" })}
        {offersAlways && answer(t("inbox.workspace"), { answer: "always", scope: "workspace" })}
      </div>
      {isBrief ? (
        <Button small look="quiet" onClick={unfold}>
          {t(always.length + project.length > 0 ? "phone.moreAnswers" : "phone.giveReason")}
        </Button>
      ) : (
        <>
          {always.length > 0 && (
            <p data-always className="flex flex-wrap gap-1 text-sm text-muted">
              {t("inbox.alwaysSaves")}
              <Patterns allowances={always} />
            </p>
          )}
          {project.length > 0 && (
            <div data-project className="flex flex-col items-start gap-2 rounded-md border p-2 text-sm">
              <p className="flex flex-wrap gap-1 text-muted">
                {t("inbox.projectOffer")}
                <Patterns allowances={project} />
              </p>
              {answer(t("inbox.project"), { answer: "project" })}
            </div>
          )}
          <div className="flex gap-2 phone:flex-col">
            <input
              ref={reasonField}
              aria-label={t("inbox.reason")}
              placeholder={t("inbox.reason")}
              value={reason}
              onChange={(event) => setReason(event.target.value)}
              onKeyDown={({ key, nativeEvent }) =>
                key === "Enter" && !nativeEvent.isComposing && submit({ answer: "reject", reason })
              }
              className="field h-6 text-sm"
            />
            {answer(t("inbox.reject"), { answer: "reject", reason })}
          </div>
        </>
      )}
      <ErrorText error={error} />
    </article>
  );
}
