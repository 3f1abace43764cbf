// The Agent node: a CLI in its own terminal, or the way to connect an external one.

import { Unplug } from "lucide-react";
import { useMemo } from "react";
import { touches } from "../../canvas/graph";
import { useCore } from "../../ipc/store";
import { Banner } from "../../kit/notices";
import { t } from "../../locales";
import { StaleSandbox } from "../confinement/banners";
import { confinementTraits } from "../confinement/traits";
import type { NodeOf } from "../kinds";
import { NodeFrame } from "../NodeFrame";
import type { Status } from "../NodeHeader";
import { ProcessView } from "../terminal/ProcessView";
import { processStatus, staleStatus } from "../terminal/status";
import { ExternalAgent } from "./ExternalAgent";

export function AgentNode({ node }: { node: NodeOf<"agent"> }) {
  const { id } = node;
  const pty = useCore((state) => state.ptys.get(id));
  const activity = useCore((state) => state.activity.get(id));
  const connections = useCore((state) => state.connections);
  const isWired = useMemo(() => [...connections.values()].some((wire) => touches(wire, id)), [connections, id]);
  const runsIn = useCore(({ ptys, nodes }) => {
    const terminal = [...ptys.values()].find(({ run }) => run?.actor === id);
    return terminal && nodes.get(terminal.node)?.label;
  });
  const isAsking = useCore(({ approvals }) => [...approvals.values()].some(({ agent }) => agent === id));
  const isExternal = node.driver === "external";
  const stale = pty?.process.state === "running" ? staleStatus(pty) : undefined;

  function status(): Status {
    if (isAsking) return { text: t("agent.status.asking"), tone: "attention" };
    if (stale) return stale;
    if (runsIn) return { text: t("agent.status.runsIn", { terminal: runsIn }), tone: "active" };
    if (!isWired) return { text: t("agent.status.unwired"), tone: "neutral" };
    return {
      text: t(`agent.status.${activity ? "connected" : isExternal ? "notConnected" : "running"}`),
      tone: "neutral",
    };
  }

  return (
    <NodeFrame
      node={node}
      detail={node.command?.join(" ") ?? node.model}
      traits={confinementTraits(node, pty)}
      status={(isExternal ? undefined : processStatus(pty)) ?? status()}
      summary={pty?.last_line ?? activity?.tool ?? ""}
    >
      {isExternal ? <ExternalAgent node={id} activity={activity} /> : <ProcessView node={node} pty={pty} />}
      {stale && <StaleSandbox node={id} />}
      {!isWired && <Banner icon={Unplug} text={t("agent.unwired")} />}
    </NodeFrame>
  );
}
