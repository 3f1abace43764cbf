// The inbox's count in the top bar.

import { Inbox } from "lucide-react";
import { Button, Tip } from "../../kit/Button";
import { t } from "../../locales";
import { useAgentNews } from "../../nodes/agent/notices";
import { useAgentArrivals } from "./agentArrivals";
import { useArrivals } from "./arrivals";
import { useInboxCount } from "./count";
import { inboxAction } from "./Inbox";

export function InboxButton() {
  const { label, run, ...action } = inboxAction();
  const count = useInboxCount();
  const finished = useAgentNews((news) => news.finished.length);
  useArrivals();
  useAgentArrivals();

  return (
    <Tip label={label} action={action}>
      <Button
        data-inbox
        small
        look={count > 0 ? "attention" : finished > 0 ? "plain" : "quiet"}
        icon={Inbox}
        onClick={run}
        className="ms-auto h-7"
      >
        {count > 0 ? t("inbox.count", { count }) : finished > 0 ? t("team.finished", { count: finished }) : label}
      </Button>
    </Tip>
  );
}
