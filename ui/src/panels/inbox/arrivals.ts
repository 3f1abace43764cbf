// Tells the human when a question or an alert comes into the inbox.

import { useEffect } from "react";
import type { Approval } from "../../ipc";
import { labelOf, useCore } from "../../ipc/store";
import { notifyDesktop } from "../../kit/desktopNotice";
import { useIsOverlayOpen } from "../../kit/overlay";
import { summon } from "../../kit/toasts";
import { t } from "../../locales";
import { describeAlert } from "./AlertCard";
import { openInbox } from "./Inbox";

function added<T>(now: ReadonlyMap<string, T>, before: ReadonlyMap<string, T>): T[] {
  return now === before ? [] : [...now].flatMap(([id, item]) => (before.has(id) ? [] : [item]));
}

const describeApproval = ({ agent, node }: Approval) =>
  node
    ? t("inbox.alertIn", { agent: labelOf(agent), node: labelOf(node) })
    : t("inbox.alert", { agent: labelOf(agent) });

const notifyOfArrivals = () =>
  useCore.subscribe(({ approvals, alerts }, before) => {
    for (const it of added(approvals, before.approvals)) notifyDesktop(t("notify.approval"), describeApproval(it));
    for (const it of added(alerts, before.alerts)) notifyDesktop(t("notify.alert"), describeAlert(it));
  });

/** Keeps a notice up for an item, unless a dialog covers the canvas. */
function useSummons<T extends { id: string }>(item: T | undefined, describe: (item: T) => string) {
  const isCovered = useIsOverlayOpen();
  useEffect(() => {
    if (!item || isCovered) return;
    return summon(describe(item), { label: t("inbox.review"), run: () => openInbox(item.id) });
  }, [item, describe, isCovered]);
}

export function useArrivals() {
  const approvals = useCore((state) => state.approvals);
  const alerts = useCore((state) => state.alerts);
  useSummons([...approvals.values()].at(-1), describeApproval);
  useSummons([...alerts.values()].at(-1), describeAlert);
  useEffect(() => notifyOfArrivals(), []);
}
