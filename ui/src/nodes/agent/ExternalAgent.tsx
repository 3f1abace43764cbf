// An external agent's content: the configuration to copy into an MCP client, and what that client last did.

import clsx from "clsx";
import { Copy } from "lucide-react";
import { Tabs } from "radix-ui";
import { useCallback, useState } from "react";
import { type AgentActivity, core, type NodeId } from "../../ipc";
import { Button } from "../../kit/Button";
import { copy } from "../../kit/clipboard";
import { Failed } from "../../kit/notices";
import { TimeAgo } from "../../kit/TimeAgo";
import { useQuery } from "../../kit/useQuery";
import { t } from "../../locales";
import { focusFrame, useFocusRequest } from "../focus";
import { masked, type Protocol, snippet } from "./snippets";

const PROTOCOLS: Protocol[] = ["http", "stdio"];

export function ExternalAgent({ node, activity }: { node: NodeId; activity?: AgentActivity }) {
  const { data: endpoint, error, reload } = useQuery(useCallback(() => core.call("agents_endpoint", { node }), [node]));
  const [protocol, setProtocol] = useState<Protocol>("http");
  useFocusRequest(node, focusFrame);

  if (error) return <Failed error={error} retry={reload} />;
  const usable = protocol === "http" || endpoint?.bridge ? endpoint : undefined;
  return (
    <Tabs.Root
      value={protocol}
      onValueChange={(value) => setProtocol(value as Protocol)}
      className="flex min-h-0 flex-1 flex-col gap-2 overflow-clip p-3 text-sm"
    >
      <p className="text-muted">{t("agent.external.how")}</p>
      <div className="flex min-h-0 flex-1 flex-col rounded-md border bg-canvas">
        <div className="flex items-center justify-between border-b p-1">
          <Tabs.List className="flex gap-0.5">
            {PROTOCOLS.map((it) => (
              <Tabs.Trigger
                key={it}
                value={it}
                className="h-6 rounded px-2 text-muted hover:text-ink aria-selected:bg-hover aria-selected:text-ink"
              >
                {t(`agent.external.${it}`)}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          {usable && (
            <Button small look="quiet" icon={Copy} onClick={() => copy(snippet(protocol, usable))}>
              {t("common.copy")}
            </Button>
          )}
        </div>
        <Tabs.Content value={protocol} className="min-h-0 flex-1 overflow-auto p-2 text-muted">
          {usable ? (
            <pre className="text-sm/[15px] font-[350]">{snippet(protocol, masked(usable))}</pre>
          ) : (
            endpoint && t("agent.external.noBridge")
          )}
        </Tabs.Content>
      </div>
      <p className="flex items-center gap-2 text-muted">
        <span className={clsx("size-1.5 shrink-0 rounded-full", activity ? "bg-terminal" : "bg-line-strong")} />
        <span dir="auto" className="flex-1 truncate">
          {activity?.tool
            ? t("agent.external.called", { tool: activity.tool })
            : t(activity ? "agent.external.connected" : "agent.external.silent")}
        </span>
        {activity && <TimeAgo at={activity.at} />}
      </p>
    </Tabs.Root>
  );
}
