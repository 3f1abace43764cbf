// The inbox's count in the top bar, and the call to the human when something new is in it.

import { Inbox } from "lucide-react";
import { useEffect } from "react";
import { desktop, isDesktop } from "../../ipc";
import { labelOf, useCore } from "../../ipc/store";
import { Button, Tip } from "../../kit/Button";
import { useIsOverlayOpen } from "../../kit/overlay";
import { attempt, summon } from "../../kit/toasts";
import { t } from "../../locales";
import { nodesInNeed } from "../attention";
import { inboxAction, openInbox } from "./Inbox";

export function InboxButton() {
  const { label, shortcut, run } = inboxAction();
  const count = useCore((state) => state.approvals.size + nodesInNeed(state).length);
  const newest = useCore((state) => [...state.approvals.values()].at(-1));
  const isCovered = useIsOverlayOpen();

  useEffect(() => {
    if (newest && isDesktop && !document.hasFocus()) attempt(desktop.requestAttention());
  }, [newest]);
  useEffect(() => {
    if (!newest || isCovered) return;
    return summon(t("inbox.alert", { agent: labelOf(newest.agent) }), {
      label: t("inbox.review"),
      run: () => openInbox(newest.id),
    });
  }, [newest, isCovered]);

  return (
    <Tip label={label} shortcut={shortcut}>
      <Button
        data-inbox
        small
        look={count > 0 ? "attention" : "quiet"}
        icon={Inbox}
        onClick={run}
        className="ml-auto h-7"
      >
        {count > 0 ? t("inbox.count", { count }) : label}
      </Button>
    </Tip>
  );
}
