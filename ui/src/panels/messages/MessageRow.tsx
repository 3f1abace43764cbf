// One message: who sent it to whom, what became of it, and what can be done about it.

import clsx from "clsx";
import { ArrowRight } from "lucide-react";
import { core, type Message, type MessageStatus } from "../../ipc";
import { useCore, useLabel } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { FormDialog } from "../../kit/Dialog";
import { memo } from "../../kit/memo";
import { type Tone, TONE_TEXT } from "../../kit/notices";
import { openOverlay } from "../../kit/overlay";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { formatDate } from "../../locales/format";
import { KindIcon } from "../../nodes/kinds";
import { momentText } from "../activity/run";
import { openInbox } from "../inbox/Inbox";
import { MessageText } from "./MessageText";
import { PANEL_ID } from "./state";
import { whyWaiting } from "./waiting";

const TONES: Partial<Record<MessageStatus, Tone>> = {
  held: "attention",
  unconfirmed: "attention",
  queued: "active",
  delivering: "active",
};

export const MessageRow = memo(function MessageRow({ message }: { message: Message }) {
  const { origin, from_label, to, text, status, sent_at } = message;
  const recipient = useCore((state) => state.nodes.get(to)?.label);
  return (
    <li data-message={status} className="flex flex-col gap-1 border-t px-3 py-2">
      <div className="flex items-center gap-1.5 text-sm whitespace-nowrap">
        {origin !== "human" && <KindIcon kind={origin} size={12} />}
        <span dir="auto" className="truncate font-semibold">
          {origin === "human" ? t("messages.you") : from_label}
        </span>
        <ArrowRight size={12} role="img" aria-label={t("messages.to")} className="text-faint" />
        <span dir="auto" className="truncate font-semibold">
          {recipient ?? t("activity.removed", { label: to })}
        </span>
        <time dateTime={sent_at} title={formatDate(sent_at)} className="flex-1 ps-1 text-xs text-faint tabular-nums">
          {momentText(sent_at)}
        </time>
        <span className={TONE_TEXT[TONES[status] ?? "neutral"]}>{t(`messages.status.${status}`)}</span>
      </div>
      <div className={clsx((status === "cancelled" || status === "rejected") && "text-faint")}>
        <MessageText text={text} />
      </div>
      {recipient !== undefined && status !== "delivered" && status !== "delivering" && <Unsent message={message} />}
    </li>
  );
});

function Unsent({ message }: { message: Message }) {
  const { id, from, to, text, status, reason } = message;
  const agent = useLabel(to);
  const wait = useCore(({ nodes, agents }) => {
    const node = nodes.get(to);
    const isExternal = node?.kind === "agent" && node.driver === "external";
    return status === "queued" ? whyWaiting(message, isExternal, agents.get(to)) : undefined;
  });

  function send(command: "messages_push" | "messages_cancel") {
    // The button is about to go, and would take the keyboard with it.
    document.getElementById(PANEL_ID)?.focus();
    attempt(core.call(command, { id }));
  }
  function review() {
    const approvals = [...useCore.getState().approvals.values()];
    openInbox(approvals.find((it) => it.agent === from && it.node === to && it.command === text)?.id);
  }
  const askIfEmpty = () =>
    openOverlay(
      <FormDialog
        title={t("messages.push.title", { agent })}
        description={t("messages.push.description")}
        action={t("messages.push.action")}
        submit={() => core.call("messages_push", { id })}
      />,
    );

  return (
    <div className="flex min-h-6 items-center gap-1 text-sm">
      <p className="flex-1 wrap-anywhere text-muted">{wait ? t(`messages.waits.${wait}`, { agent }) : reason}</p>
      {status === "held" && (
        <Button small look="attention" onClick={review}>
          {t("inbox.review")}
        </Button>
      )}
      {(wait === "draft" || wait === "unknown") && (
        <Button small onClick={askIfEmpty}>
          {t("messages.sendNow")}
        </Button>
      )}
      {status !== "held" && status !== "queued" && (
        <Button small look={status === "unconfirmed" ? "plain" : "quiet"} onClick={() => send("messages_push")}>
          {t("messages.sendAgain")}
        </Button>
      )}
      {status !== "rejected" && status !== "cancelled" && (
        <Button small look="quiet" onClick={() => send("messages_cancel")}>
          {t("common.cancel")}
        </Button>
      )}
    </div>
  );
}
