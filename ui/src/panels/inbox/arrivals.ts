// Tells the human when a question, an alert, a Schedule's trouble or a Monitor's new title comes into the inbox.

import { useEffect } from "react";
import type { Approval, NodeId } from "../../ipc";
import { labelOf, useCore } from "../../ipc/store";
import { notifyDesktop } from "../../kit/desktopNotice";
import { useIsOverlayOpen } from "../../kit/overlay";
import { summon } from "../../kit/toasts";
import { t } from "../../locales";
import { usePresence } from "../../nodes/presence";
import { type Trouble, useTroubles } from "../../nodes/schedule/troubles";
import { attemptTime, troubleText } from "../../nodes/schedule/words";
import { describeAlert } from "./AlertCard";
import { openInbox } from "./Inbox";
import { describeTitle, titleItem } from "./TitleCard";

function added<T>(now: ReadonlyMap<string, T>, before: ReadonlyMap<string, T>): T[] {
  return now === before ? [] : [...now].flatMap(([id, item]) => (before.has(id) ? [] : [item]));
}

function describeApproval({ agent, node, tool }: Approval) {
  if (node && tool === "message_send") return t("messages.held.arrival", { from: labelOf(agent), to: labelOf(node) });
  return node
    ? t("inbox.alertIn", { agent: labelOf(agent), node: labelOf(node) })
    : t("inbox.alert", { agent: labelOf(agent) });
}

const notifyOfArrivals = () =>
  useCore.subscribe(({ approvals, alerts }, before) => {
    for (const it of added(approvals, before.approvals)) notifyDesktop(t("notify.approval"), describeApproval(it));
    for (const it of added(alerts, before.alerts)) notifyDesktop(t("notify.alert"), describeAlert(it));
  });

const describeTrouble = ({ node, attempt }: Trouble) =>
  t("schedules.notice", { trouble: troubleText(node, attempt), time: attemptTime(attempt, node) });

/** What was there at the start is not news, and neither is a trouble that comes back with an undo or a second prompt. */
function notifyOfTroubles() {
  const told = new Map<NodeId, string>(useTroubles.getState().map(({ id, node }) => [node.id, id]));
  return useTroubles.subscribe((troubles) => {
    for (const trouble of troubles) {
      if (told.get(trouble.node.id) === trouble.id) continue;
      told.set(trouble.node.id, trouble.id);
      notifyDesktop(t("schedules.notify"), describeTrouble(trouble), trouble.id);
    }
  });
}

/** What was there at the start is not news. */
function notifyOfTitles() {
  let told = Math.max(0, ...useCore.getState().monitorNotices.map(({ at }) => Date.parse(at)));
  return useCore.subscribe(({ monitorNotices }, before) => {
    for (const notice of monitorNotices === before.monitorNotices ? [] : monitorNotices) {
      if (Date.parse(notice.at) <= told) continue;
      told = Date.parse(notice.at);
      notifyDesktop(t("inbox.titleChange.notify"), describeTitle(notice), notice.at);
    }
  });
}

/** Keeps a notice up for an item, unless a dialog covers the canvas. */
export function useSummons<T extends { id: string }>(item: T | undefined, describe: (item: T) => string) {
  const isCovered = useIsOverlayOpen();
  const [id, text] = [item?.id, item && describe(item)];
  useEffect(() => {
    if (!text || isCovered) return;
    return summon(text, { label: t("inbox.review"), run: () => openInbox(id) });
  }, [id, text, isCovered]);
}

/** The chat that the human is in. It shows its own approvals and failures, which a notice would only cover. */
export function usePresentChat() {
  const id = usePresence((presence) => presence.node);
  return useCore(({ chats }) => (id && chats.has(id) ? id : undefined));
}

export function useArrivals() {
  const present = usePresentChat();
  const approvals = useCore((state) => state.approvals);
  const alerts = useCore((state) => state.alerts);
  useSummons(
    [...approvals.values()].findLast(({ agent }) => agent !== present),
    describeApproval,
  );
  useSummons([...alerts.values()].at(-1), describeAlert);
  useSummons(useTroubles().at(-1), describeTrouble);
  const title = useCore((state) => state.monitorNotices.at(-1));
  useSummons(title && { ...title, id: titleItem(title) }, describeTitle);
  useEffect(() => notifyOfTitles(), []);
  useEffect(() => notifyOfArrivals(), []);
  useEffect(() => notifyOfTroubles(), []);
}
