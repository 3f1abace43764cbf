// The inbox's cards for what an agent has to tell, and for a message that may not have arrived.

import type { ReactNode } from "react";
import { goTo } from "../../canvas/camera";
import { type AgentNotice, core, type Message, type Node, type NodeId } from "../../ipc";
import { labelOf, useCore } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { ErrorText } from "../../kit/notices";
import { closeOverlay } from "../../kit/overlay";
import { TimeAgo } from "../../kit/TimeAgo";
import { attempt } from "../../kit/toasts";
import { useSubmit } from "../../kit/useSubmit";
import { Worded } from "../../kit/Worded";
import { t } from "../../locales";
import { dismissNotices, type Report } from "../../nodes/agent/notices";
import { MessageText } from "../messages/MessageText";

/** Has none of the agent's own words, so it is fit for a notification. */
export const describeNotice = (node: NodeId, { kind }: AgentNotice) =>
  t(`team.notice.${kind}`, { agent: labelOf(node) });

export const describeUnconfirmed = ({ origin, from_label: from, to }: Message) =>
  t(`messages.unconfirmed.${origin === "human" ? "own" : "title"}`, { from, to: labelOf(to) });

export function Card({ id, title, at, children }: { id: string; title: string; at: string; children: ReactNode }) {
  return (
    <article data-item={id} tabIndex={-1} aria-label={title} className="flex flex-col gap-2 border-t p-4">
      <header className="flex items-baseline gap-2">
        <h2 className="font-semibold wrap-anywhere">{title}</h2>
        <span className="shrink-0 text-sm text-faint">
          <TimeAgo at={at} />
        </span>
      </header>
      {children}
    </article>
  );
}

function GoTo({ node, then }: { node: Node; then?(): unknown }) {
  function go() {
    closeOverlay();
    goTo(node);
    attempt(then?.());
  }
  return (
    <Button small onClick={go} className="min-w-0 shrink!">
      <span className="truncate">{t("actions.goTo", { label: node.label })}</span>
    </Button>
  );
}

export function GoOrDismiss({ node, dismiss }: { node: Node; dismiss(): unknown }) {
  return (
    <div className="mt-1 flex justify-between gap-2">
      <GoTo node={node} then={dismiss} />
      <Button small look="quiet" onClick={() => attempt(dismiss())}>
        {t("common.dismiss")}
      </Button>
    </div>
  );
}

export function NoticeCard({ report: { id, node, chief, notices } }: { report: Report }) {
  const dismiss = () => dismissNotices(node);
  return (
    <Card id={id} title={describeNotice(node.id, chief)} at={chief.at}>
      {notices.map((notice) =>
        notice.kind === "call" ? (
          <div key={notice.at} className="rounded-md border bg-surface px-3 py-2">
            <MessageText text={notice.text ?? ""} />
          </div>
        ) : (
          <p key={notice.at} className="text-sm text-muted">
            {notice !== chief && `${describeNotice(node.id, notice)}. `}
            <Worded text={notice.text ?? t(`team.noticeDetail.${notice.kind}`)} />
          </p>
        ),
      )}
      <GoOrDismiss node={node} dismiss={dismiss} />
    </Card>
  );
}

export function UnconfirmedCard({ message }: { message: Message }) {
  const { id, to, text, reason, sent_at } = message;
  const recipient = useCore((state) => state.nodes.get(to));
  const { submit, error, isBusy } = useSubmit((answer: "messages_push" | "messages_cancel") =>
    core.call(answer, { id }),
  );
  return (
    <Card id={id} title={describeUnconfirmed(message)} at={sent_at}>
      <p className="text-sm text-muted">
        <bdi>{reason}</bdi> {t("messages.unconfirmed.advice")}
      </p>
      <div className="rounded-md border bg-surface px-3 py-2">
        <MessageText text={text} />
      </div>
      <div className="mt-1 flex gap-2">
        {recipient && <GoTo node={recipient} />}
        <Button small aria-disabled={isBusy} onClick={() => submit("messages_push")}>
          {t("messages.sendAgain")}
        </Button>
        <Button small look="quiet" aria-disabled={isBusy} className="ms-auto" onClick={() => submit("messages_cancel")}>
          {t("common.dismiss")}
        </Button>
      </div>
      <ErrorText error={error} />
    </Card>
  );
}
