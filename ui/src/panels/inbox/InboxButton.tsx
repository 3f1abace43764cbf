// The inbox's count in the top bar.

import { Inbox } from "lucide-react";
import { useCore } from "../../ipc/store";
import { Button, Tip } from "../../kit/Button";
import { t } from "../../locales";
import { countUrgent, useAgentNews } from "../../nodes/agent/notices";
import { useTroubles } from "../../nodes/schedule/troubles";
import { useNodesInNeed } from "../attention";
import { useAgentArrivals } from "./agentArrivals";
import { useArrivals } from "./arrivals";
import { inboxAction } from "./Inbox";

export function InboxButton() {
  const { label, run, ...action } = inboxAction();
  const count =
    useCore(({ approvals, alerts }) => approvals.size + alerts.size) +
    useTroubles((all) => all.length) +
    useAgentNews(countUrgent) +
    useNodesInNeed((all) => all.length);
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
        className="ml-auto h-7"
      >
        {count > 0 ? t("inbox.count", { count }) : finished > 0 ? t("team.finished", { count: finished }) : label}
      </Button>
    </Tip>
  );
}
